# The pages' wording, as [English, Chinese]. The detector's own terms bring their Chinese with them.
title: [Turnout diagnosis, 道岔诊断]
log_title: [On-board log diagnosis, 车载日志诊断]
disclaimer:
  - "This page advises; it never clears a turnout for traffic. Names marked as suggestions come from a fault catalogue. The signatures, causes and checks of the built-in catalogue are this project's own and are not field-verified."
  - "本页仅供参考，不能作为道岔开通或放行列车的依据。标为“建议”的故障名称来自故障目录；内置目录中的故障特征、原因和检查项由本项目自行整理，未经现场验证。"
log_disclaimer: ["This report advises; it never clears a train for service.", "本报告仅供参考，不能作为列车放行的依据。"]
simulated: [This data is simulated., 本数据为仿真数据。]
summary:
  - "{0|record|records} of {1|machine|machines}: {2|fault|faults} and {3|warning|warnings}."
  - "共 {0} 条记录、{1} 台设备：故障 {2} 条，预警 {3} 条。"
explained_count: ["{0} more had a harmless cause.", "另有 {0} 条属已知原因，无需处理。"]
latest: ["The latest throw was at {0}.", "最近一次动作：{0}。"]
no_step:
  - "For {0|throw|throws} the indication step couldn't be checked, because the reference has none."
  - "有 {0} 次动作无法检查小台阶，因为其参考曲线中没有小台阶。"
due_soon: ["At the wear limit within {0} days:", "预计 {0} 天内劣化到限值："]
due_in: ["{0} ({1|day|days})", "{0}（{1} 天）"]
due_now: ["{0} (now)", "{0}（已超限）"]
and_more: ["and {0} more", "另有 {0} 台"]
print: [Print, 打印]
overview: [Overview, 总览]
turnouts: [Turnouts, 道岔]
trains: [Trains, 车组]
throws: [Throws, 动作记录]
logs: [Logs, 日志]
read: [What was read, 读取情况]
not_here: [There is no such record here., 没有这条记录。]

# Lists
search: [Search, 搜索]
show: [Show, 显示]
show_all: [all, 全部]
show_flagged: [warnings and faults, 预警和故障]
show_faults: [faults, 故障]
show_explained: [explained, 已知原因]
show_waiting: [not closed, 未关闭]
show_new: [not acknowledged, 未确认]
show_closed: [closed, 已关闭]
up_to: [Up to, 截至]
previous: [Previous, 上一页]
next: [Next, 下一页]
rows: ["{0} to {1} of {2}", "第 {0} 至 {1} 条，共 {2} 条"]
printed: ["{0|row|rows}, showing {1}", "共 {0} 条，显示：{1}"]
containing: ["containing “{0}”", "包含“{0}”"]
hidden_rows: ["Show {0} more that the filter hides", "显示被筛选隐藏的 {0} 条"]
latest_throws:
  - "These are the latest throws only. Search, or choose a date, for earlier ones."
  - "此处只列出最近的记录。更早的记录请搜索或选择日期。"
latest_only: ["This list holds the latest only. The export has them all.", "此处只列出最近的记录，完整记录见导出文件。"]
no_rows: [Nothing matches., 没有符合条件的记录。]
none_skipped: [No rows were skipped., 没有跳过任何行。]
skipped_rows: ["Skipped: {0|input row|input rows}", "共跳过 {0} 行输入"]
skipped_row: ["{0}, row {1}: {2}", "{0} 第 {1} 行：{2}"]

# Alarms
alarms: [Alarms, 报警]
alarm: ["Alarm {0}", "{0} 号报警"]
alarm_counts: ["{0|fault|faults}, {1|warning|warnings}; {2} acknowledged", "故障 {0} 项，预警 {1} 项；已确认 {2} 项"]
no_alarms: [No alarm is open., 没有未关闭的报警。]
no_throws: [This station has no throws yet. Add an export under “Data”., 本站还没有动作记录，请在“数据”页添加导出文件。]
since: ["since {0}", "始于 {0}"]
alarm_throws: ["{0|throw|throws}", "{0} 次动作"]
last_seen: ["last at {0}", "最近 {0}"]
normal_since: ["{0|throw|throws} unflagged since", "此后 {0} 次动作未见异常"]
normal_long_since: ["{0} or more throws unflagged since", "此后至少 {0} 次动作未见异常"]
not_normal_since: [no good throw since, 此后尚无正常动作]
no_longer_flagged: [its throws are no longer flagged, 相关动作现已不再判为异常]
recurrence: ["It has come back: alarm {0} was the same problem", "故障复发：与 {0} 号报警为同一问题"]
state_open: [open, 未确认]
state_acknowledged: [acknowledged, 已确认]
state_closed: [closed, 已关闭]
nothing_wrong: [nothing wrong, 未发现问题]
open_throw: [Open this throw, 查看这次动作]

# A turnout
unnamed: [(no name), （未命名）]
other_drives: ["Its other drives:", "同组其他牵引点："]
measure: [Measure, 指标]
running level: [running level, 动作电流或功率]
running power: [running power, 动作功率]
throw time: [throw time, 动作时间]
last_days: ["{0} days", "近 {0} 天"]
all_dates: [All, 全部]
trend_note:
  - "Each mark is a throw, and opens it: ■ fault, ▲ warning, blue ● explained. Dashed lines are the limits, and green lines visits. The blue band, where there is one, holds 90% of throws to come if nothing is maintained. Drag to zoom."
  - "每个点是一次动作，点击可查看：■ 故障，▲ 预警，蓝色 ● 已知原因。虚线为限值，绿线为检修。如有蓝色区域，则为不检修时 90% 的预测区间。拖动可放大。"
no_baseline:
  - "This turnout has no baseline of its own yet, so the marks show only when it threw. Each opens its throw."
  - "本道岔还没有自己的基准，图中的点只表示动作时间，点击可查看。"
thinned: [Zoom in to see every throw., 放大后可看到每一次动作。]
range: ["{0} ({1} to {2})", "{0}（{1} 至 {2}）"]
at_least: ["{0} or more", "{0} 以上"]
beyond: [not in sight, 暂无趋势]
past_limit: [past the limit, 已超限]
no_forecast: ["no forecast: {0}", "无预测：{0}"]
visits: [Visits, 检修记录]
kind_: [visit, 检修]
kind_greased: [greased, 注油]
kind_adjusted: [adjusted, 调整]
kind_replaced: [replaced, 更换]
kind_tested: [tested, 试验]
kind_reference: [new reference, 新基准]
throw_number: [throw, 动作序号]
rise: [rise over the baseline (%), 比基准上升 (%)]

# A throw
previous_throw: [← Earlier throw, ← 上一次动作]
next_throw: [Later throw →, 下一次动作 →]
beside: [The other drives, 其他牵引点]
zoom_stretch: [Zoom to the abnormal stretch, 放大异常区段]
zoom_out: [Whole throw, 完整曲线]
curve_note: [Grey is the healthy band; orange shading is the abnormal stretch. Drag to zoom., 灰色为正常参考带，橙色阴影为异常区段。拖动可放大。]
curve_note_alone: [This throw has no reference to draw. Drag to zoom., 这次动作没有可绘制的参考曲线。拖动可放大。]
not_drawn:
  - "A report draws the 2,000 records that matter most, and this isn't one of them. For throws, 'turnout serve' draws them all."
  - "报告只绘制最重要的 2000 条记录，此记录不在其中。用 turnout serve 可查看所有动作曲线。"
seconds: [time (s), 时间 (s)]
axis_A: [current (A), 电流 (A)]
axis_W: [power (W), 功率 (W)]
axis_V: [voltage (V), 电压 (V)]
axis_: [as recorded, 原始数值]
channel_current: [current, 电流]
channel_power: [power, 功率]
channel_voltage_A: [A, A]
channel_voltage_B: [B, B]
channel_voltage_C: [C, C]
end_N: [N, 定]
end_R: [R, 反]
end_X: [X, 无表示]

# Columns
rank: [Rank, 排名]
turnout: [Turnout, 道岔]
train: [Train, 车组]
status: [Status, 状态]
last_status: [Latest throw, 最近一次]
operations: [Records, 记录数]
warnings: [Warnings, 预警]
faults: [Faults, 故障]
diagnosis: [Likely fault, 可能的故障]
level1: [Unit, 一级故障]
confidence: [Confidence, 置信度]
stage: [Stage, 阶段]
symptom: [Symptom, 表现]
wear: [Wear, 劣化]
forecast: ["Wear {0} throws on", "{0} 次动作后的劣化"]
operations_left: [Throws to the limit, 距限值动作次数]
days_left: [Days left, 剩余天数]
step_since: [Worse since, 自此变差]
time: [Time, 时间]
direction: [Direction, 方向]
reason: [Why, 依据]
likely_cause: [Likely cause, 可能原因]
check_first: [Check first, 首先检查]
finding: [Found, 检查结果]
reference: [Compared with, 参考曲线]
operation_id: [Operation, 动作编号]
file: [File, 文件]
