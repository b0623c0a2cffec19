# The machine types and their faults. The signatures, causes and checks are this project's own, inferred from general
# engineering knowledge. They are not field-verified, and they are not the papers' own fault tables, which are lost.
#
# An entry is a type's profile (turnout_lib/machines/profile.py explains each key). It has all that the entry which it is
# `like` has, unless it says otherwise; so does a fault of the same name. An entry whose name begins with "any" is no type:
# it holds what several share. A plain list of faults will also do for a type.
#
# `signature` says in words what the curve looks like, and `signature_zh` says it for the Chinese atlas.
#
# `shows` lists a fault's signs (turnout_lib/machines/signs.py). A flagged throw is given a name only if its stage, symptom
# and ending fit one. Of several faults that fit, the one whose sign asks most wins, and then the first.
#
# A fault that can be simulated also has a list of effects on a healthy curve (turnout_lib/machines/effects.py).
# A number is fixed, [mild, gross] follows the fault's severity, and {any: [low, high]} is drawn afresh for each curve.
# `start` and `end` are shares of the motor's run; `by` and `times` refer to the machine's own running level; `value` is in
# amperes or watts. `held_out` faults are never trained on: they test whether a model can say "unknown".

any machine:
  faults:
  - name: hard unlocking
    zh: 解锁困难
    signature: effort up just after the start
    signature_zh: 启动后不久负载升高
    cause: [tight closure, 密贴过紧]
    check: [lock hook, 锁钩]
    shows: [{stage: unlocking, symptom: [high, long]}]
  - name: uneven resistance
    zh: 转换阻力异常
    signature: waves or a hump while the blades move
    signature_zh: 尖轨移动时曲线波动或出现鼓包
    cause: [dry slide chairs, 滑床板缺油]
    check: [slide chairs, 滑床板]
    shows:
      - {stage: [unlocking, throwing, locking, whole], symptom: rough, level: [0.8, 9]}
      - {stage: throwing, symptom: high}
  - name: jam mid-throw
    zh: 转换卡阻
    signature: the motor is held from mid-throw
    signature_zh: 从转换中途起电机受阻
    cause: [an object, 异物]
    check: [gap between blade and stock rail, 尖轨与基本轨之间]
    shows: [{stage: throwing, ending: stalled}]
  - name: hard locking
    zh: 锁闭困难
    signature: effort up at the end; the throw completes
    signature_zh: 动作末段负载升高，转换能够完成
    cause: [tight rod, 密贴杆过紧]
    check: [closure, 密贴]
    shows: [{stage: locking, symptom: [high, long, spike]}]
  - name: fails to lock
    zh: 锁闭卡阻
    signature: the motor is held from the end of the throw
    signature_zh: 从动作末段起电机受阻
    cause: [lock blocked, 锁闭机构卡阻]
    check: [lock frame, 锁闭框]
    shows: [{stage: locking, ending: stalled}]
  - name: indication open
    zh: 表示电路断路
    signature: a normal throw with no position reported
    cause: [open diode or contact, 二极管或接点断路]
    check: [detection gap, 表示缺口]
    shows: [{stage: indication, symptom: missing}]
  - name: early stop
    zh: 中途停转
    signature: the motor stops part-way
    signature_zh: 电机中途停转
    cause: [the starting circuit opens, 启动电路中途断开]
    check: [relay 1DQJ and the brushes, 1DQJ 继电器和碳刷]
    shows: [{symptom: short, ending: cut}]
  - name: poor contact
    zh: 接点接触不良
    signature: brief dips
    signature_zh: 曲线短暂下陷
    cause: [oxide, 接点氧化]
    check: [contacts, 接点]
    shows: [{symptom: dip}]
  - name: open starting circuit
    zh: 启动电路断线
    signature: the motor never runs
    signature_zh: 电机未转动
    cause: [broken wire or fuse, 断线或熔丝熔断]
    check: [voltage at the cable rack, 分线盘电压]
    shows: [{evidence: dead, ending: cut}]
  - name: shorted outside wiring
    zh: 外线混线
    signature: a very high current for a moment, then nothing
    cause: [cores touch, 芯线相碰]
    check: [fuse and insulation, 熔丝和绝缘]
    shows: [{stage: start, symptom: high, ending: cut}]
  - name: fails to unlock
    zh: 解锁卡阻
    signature: the motor is held from the start until the cut-off
    cause: [lock bound or frozen, 锁闭机构卡死或冻结]
    check: [lock and closure, 锁闭机构和密贴]
    shows: [{stage: unlocking, ending: stalled}]
  - name: slow starting relay
    zh: 启动继电器动作迟缓
    signature: the motor starts late
    cause: [relay 2DQJ slow to change over, 2DQJ 转极迟缓]
    check: [relays 1DQJ and 2DQJ, 1DQJ 和 2DQJ 继电器]
    shows: [{stage: start, symptom: long}]
  - name: high inrush
    zh: 启动电流偏大
    signature: the starting peak is high
    cause: [shorted turns or a stiff motor, 匝间短路或电机卡滞]
    check: [coil resistance and insulation, 线圈电阻和绝缘]
    shows: [{stage: start, symptom: high}]
  - name: low supply voltage
    zh: 电源电压偏低
    signature: the peak or the whole run is low
    cause: [low supply or a resistive joint, 电源偏低或线路接触电阻大]
    check: [voltage at the machine, 转辙机端电压]
    shows: [{stage: [start, whole], symptom: low}]
  - name: high running resistance
    zh: 转换阻力大
    signature: effort up throughout
    signature_zh: 全程负载偏高
    cause: [dry or dirty slide chairs, 滑床板缺油或脏污]
    check: [slide chairs, 滑床板]
    shows:
      - {stage: whole, symptom: high}
      - {stage: whole, symptom: long, level: [1.05, 99]}
  - name: slow throw
    zh: 转换缓慢
    signature: the throw takes longer at the usual effort
    cause: [the drive slips or is short of power, 传动打滑或动力不足]
    check: [drive and supply voltage, 传动机构和电源电压]
    shows: [{stage: whole, symptom: long}]
  - name: short stroke
    zh: 动程不足
    signature: the throw completes sooner than usual
    cause: [rods or cut-off contacts out of adjustment, 杆件或自动开闭器失调]
    check: [stroke and opening, 动程和开程]
    shows: [{stage: whole, symptom: short}]
  - name: loose linkage
    zh: 杆件松旷
    signature: effort falls away while the blades should move
    cause: [a loose or broken rod, 杆件松动或折断]
    check: [rods and pins, 杆件和销轴]
    shows: [{stage: [unlocking, throwing], symptom: low}]
  - name: loose closure
    zh: 密贴过松
    signature: too little effort at locking
    cause: [closure too slack, 密贴力不足]
    check: [closure, 密贴]
    shows: [{stage: locking, symptom: low}]
  - name: brief obstruction
    zh: 瞬间卡阻
    signature: a brief spike; the throw completes
    cause: [a stone or a burr, 道砟或毛刺]
    check: [slide chairs and rods, 滑床板和杆件]
    shows: [{symptom: spike}]

any AC machine:
  like: any machine
  motor: AC
  faults:
  - name: shorted diode
    zh: 二极管击穿
    signature: the step up to twice as high
    signature_zh: 小台阶升高，最高可达两倍
    cause: [surge, 浪涌]
    check: [indication diode, 表示二极管]
    shows: [{stage: indication, symptom: high}]
  - name: phase loss
    zh: 断相
    signature: one phase at zero
    cause: [open wire, 断线]
    check: [breakers and cable, 断路器和电缆]
    shows: [{evidence: lost phase, ending: [completed, stalled, cut]}]
  - name: phase imbalance
    zh: 三相不平衡
    signature: the phases differ
    cause: [a resistive joint or a damaged winding, 接触电阻大或绕组损伤]
    check: [terminals and coil resistance, 端子和线圈电阻]
    shows: [{evidence: imbalance}]
  - name: weak indication
    zh: 表示电路电阻偏大
    signature: the step is low
    cause: [a resistive joint or an ageing resistor, 接触电阻大或电阻老化]
    check: [indication diode and resistor, 表示二极管和电阻]
    shows: [{stage: indication, symptom: low}]
  - name: poor indication contact
    zh: 表示接点接触不良
    signature: the step breaks up
    cause: [worn detection contacts, 表示接点磨损]
    check: [detection contacts, 表示接点]
    shows: [{stage: indication, symptom: rough}]
  - name: relay release time
    zh: 缓放时间异常
    signature: the step is too long or too short
    cause: [relay 1DQJ or the phase protector, 1DQJ 或断相保护器]
    check: [relay 1DQJ, 1DQJ 继电器]
    shows: [{stage: indication, symptom: [long, short]}]
  - name: indication wiring fault
    zh: 表示电路配线错误
    signature: the step is on the wrong number of phases
    cause: [crossed or shorted cores, 芯线错接或混线]
    check: [indication circuit wiring, 表示电路配线]
    shows: [{evidence: step phases}]
  - name: early stop
    cause: [phase protector fails, 断相保护器故障]
    check: [phase protector (DBQ), 断相保护器 (DBQ)]
  - name: indication open
    signature: a normal throw with no step
    signature_zh: 转换正常，但没有小台阶

any DC machine:
  like: any machine
  motor: DC
  faults:
  - name: poor brushes
    zh: 碳刷接触不良
    signature: ripple throughout
    signature_zh: 全程都有纹波
    cause: [wear or carbon dust, 磨损或积碳]
    check: [commutator, 换向器]
    shows: [{stage: [unlocking, throwing, locking, whole], symptom: rough, evidence: ripple, level: [0.8, 9]}]
  - name: winding short
    zh: 定子转子混线
    signature: running current up to three times the usual; the throw completes
    signature_zh: 转换电流最高可达平时的三倍，转换能够完成
    cause: [failed insulation, 绝缘损坏]
    check: [coil resistance, 线圈电阻]
    shows: [{stage: whole, symptom: high, times: [1.35, 99]}]

# Electro-hydraulic. Its healthy ranges are matched to a real station's percentiles; no other type has such a check.
ZYJ7:
  like: any AC machine
  simulated:
    channels: [A, B, C]
    level: [1.9, 2.3]
    run_s: [4.55, 5.3]
    peak: [3.0, 5.6]
    decay_s: [0.01, 0.04]
    step: [0.56, 0.62]
    step_s: [0.68, 0.86]
    rest_s: 0.12
    load: 0.024
    noise: [0.001, 0.004]
    resolution: 0.01
    against_gauge: 1.15
    slowed_by_cold: [0.1, 0.3]
    slowed_in_history: 0.06
    incident: hard unlocking
  faults:
  - name: hard unlocking
    signature: current up in the first second or two; the throw takes longer
    signature_zh: 最初一两秒电流升高，动作时间延长
    effects:
      - {do: load, start: 0.03, end: {any: [0.18, 0.32]}, by: [0.03, 0.25]}
      - {do: slow, start: 0.05, end: 0.2, seconds: [0.1, 2.0]}
  - name: jam mid-throw
    signature: current up from mid-throw until the cut-off; no step
    signature_zh: 从转换中途起电流升高，直到限时切断；没有小台阶
    cause: [an object or ice, 异物或结冰]
    effects:
      - {do: stall, start: {any: [0.3, 0.8]}, times: [1.04, 1.25], until: {any: [12.5, 19.5]}}
  - name: fails to lock
    signature: current up from the last sixth of the throw until the cut-off; no step
    signature_zh: 从动作的最后六分之一起电流升高，直到限时切断；没有小台阶
    cause: [lock misaligned, 锁闭机构错位]
    effects:
      - {do: stall, start: {any: [0.85, 0.98]}, times: [1.04, 1.25], until: {any: [12.5, 19.5]}}
  - name: phase loss
    signature: one phase at zero and the others high; over within a second
    signature_zh: 一相为零，另两相偏高；一秒内结束
    effects:
      - {do: stall, start: 0.02, times: [1.5, 2.0], seconds: {any: [0.3, 0.8]}}
      - {do: lose_phase}
  - name: indication open
    effects:
      - {do: step, times: 0}
  - name: shorted diode
    effects:
      - {do: step, times: [1.15, 2.1]}
  - name: oil leak
    zh: 油路漏油
    held_out: true
    signature: current a little low; the throw takes much longer
    signature_zh: 电流略低，动作时间大幅延长
    cause: [low oil or air in the circuit, 缺油或油路进气]
    check: [oil level, 油位]
    shows: [{stage: whole, symptom: [long, low], also_long: true, level: [0, 1.05]}]
    effects:
      - {do: load, start: 0.03, end: 1, by: [-0.02, -0.1]}
      - {do: slow, start: 0.05, end: 1, seconds: [0.6, 5.0]}
  - name: poor contact
    held_out: true
    signature: one phase dips briefly, again and again
    signature_zh: 某一相反复出现短暂下陷
    effects:
      - {do: dips, count: [2, 8], depth: [0.15, 1.0], seconds: 0.16}
  - name: drives out of step
    zh: 主副机不同步
    held_out: true
    signature: a late shoulder; the throw takes a little longer
    signature_zh: 后段电流抬高，动作时间略有延长
    cause: [uneven oil flow, 油量不均]
    check: [flow valves, 调节阀]
    shows: [{stage: locking, symptom: [high, long], also_long: true, times: [1, 1.17]}]
    effects:
      - {do: load, start: {any: [0.7, 0.8]}, end: 1, by: [0.03, 0.12]}
      - {do: slow, start: 0.8, end: 1, seconds: [0.2, 1.5]}

S700K:
  like: any AC machine
  simulated:
    channels: [power]
    level: [520, 780]
    run_s: [5.0, 5.5]
    peak: [2000, 3500]
    decay_s: [0.03, 0.07]
    step: [170, 230]
    step_s: [0.85, 1.05]
    rest_s: 0.12
    load: 0.09
    noise: [0.005, 0.014]
    resolution: 1
    against_gauge: 1.9
    slowed_by_cold: [0.02, 0.06]
  faults:
  - name: hard unlocking
    signature: a hump of power in the first second and a half
    signature_zh: 最初一秒半内功率出现鼓包
    effects:
      - {do: load, start: 0.04, end: {any: [0.2, 0.3]}, by: [0.12, 1.0], edge: 0.5}
  - name: uneven resistance
    signature: waves of power while the blades move
    signature_zh: 尖轨移动时功率波动
    effects:
      - {do: waves, start: 0.2, end: 0.85, by: [0.08, 0.45], hz: {any: [0.6, 1.6]}}
  - name: jam mid-throw
    signature: high power from mid-throw until the cut-off; no step
    signature_zh: 从转换中途起功率偏高，直到限时切断；没有小台阶
    effects:
      - {do: stall, start: {any: [0.36, 0.76]}, value: [1000, 1400], until: 13}
  - name: hard locking
    signature: power up in the last second; the step is normal
    signature_zh: 最后一秒功率升高，小台阶正常
    effects:
      - {do: load, start: {any: [0.78, 0.88]}, end: 1, by: [0.1, 0.75], edge: 0.5}
  - name: fails to lock
    signature: high power from the end of the throw until the cut-off
    signature_zh: 从动作末段起功率偏高，直到限时切断
    effects:
      - {do: stall, start: {any: [0.86, 0.99]}, value: [1000, 1400], until: 13}
  - name: shorted diode
    effects:
      - {do: step, times: [1.2, 2.1]}
  - name: indication open
    cause: [oxidised contact, 接点氧化]
    check: [contacts, 接点]
    effects:
      - {do: step, times: 0}
  - name: early stop
    signature: power falls to zero part-way
    signature_zh: 功率中途降为零
    effects:
      - {do: cut, after: {any: [0.5, 3.0]}}

ZD6:
  like: any DC machine
  known_by: {run_s: [1.4, 12], amps: [0, 2.4]}
  simulated:
    channels: [current]
    level: [0.75, 1.25]
    run_s: [2.6, 3.8]
    peak: [5.0, 10.0]
    decay_s: [0.05, 0.1]
    load: 0.11
    noise: [0.008, 0.025]
    against_gauge: 2.5
    incident: high locking resistance
  faults:
  - name: open starting circuit
    signature: almost no current; the record lasts under a second
    signature_zh: 几乎没有电流，记录不足一秒
    effects:
      - {do: stall, start: 0, value: {any: [0, 0.04]}, seconds: {any: [0.1, 0.4]}}
  - name: shorted outside wiring
    signature: over 10 A for a moment, then nothing
    signature_zh: 电流瞬间超过 10 A，随后消失
    effects:
      - {do: stall, start: 0, value: [10, 16], seconds: {any: [0.1, 0.5]}}
  - name: poor relay contact
    instead_of: poor contact
    zh: 继电器接触不良
    signature: one to three brief drops towards zero
    signature_zh: 电流一至三次短暂跌向零
    cause: [burnt contact, 接点烧损]
    check: [relays 1DQJ and 2DQJ, 1DQJ 和 2DQJ 继电器]
    shows: [{symptom: dip}]
    effects:
      - {do: dips, count: [1, 3], depth: [0.5, 1.0], seconds: 0.2}
  - name: slow unlocking
    instead_of: hard unlocking
    zh: 解锁缓慢
    signature: current stays high after the peak
    signature_zh: 启动峰值之后电流持续偏高
    cause: [tight closure, 密贴过紧]
    check: [closure rod, 密贴调整杆]
    shows: [{stage: unlocking, symptom: [high, long]}]
    effects:
      - {do: load, start: 0.04, end: {any: [0.2, 0.3]}, by: [0.2, 1.4]}
      - {do: slow, start: 0.08, end: 0.2, seconds: [0.05, 0.8]}
  - name: high locking resistance
    instead_of: hard locking
    zh: 锁闭阻力大
    signature: current up in the last half second; the throw completes
    signature_zh: 最后半秒电流升高，转换能够完成
    cause: [tight blade, 尖轨过紧]
    check: [closure, 密贴]
    shows: [{stage: locking, symptom: [high, long, spike]}]
    effects:
      - {do: load, start: {any: [0.8, 0.88]}, end: 1, by: [0.2, 1.4], edge: 0.4}
  - name: seized machine
    zh: 抱死
    signature: current stays at 4-6 A after the peak
    signature_zh: 启动峰值之后电流维持在 4 至 6 A
    cause: [gears or clutch bound, 齿轮或摩擦联结器卡死]
    check: [turn it with the hand crank, 手摇把试摇]
    shows: [{ending: stalled, amps: [3.5, 99], at: [0, 0.3]}]
    effects:
      - {do: stall, start: 0.03, value: [4, 6], seconds: {any: [5, 10]}}
  - name: obstruction
    instead_of: jam mid-throw
    zh: 夹异物
    signature: friction current from mid-throw, for many seconds
    signature_zh: 从转换中途起出现摩擦电流，持续多秒
    cause: [ballast or ice, 道砟或结冰]
    check: [gap between blade and stock rail, 尖轨与基本轨之间]
    shows:
      - {stage: throwing, ending: stalled}
      - {stage: locking, ending: stalled, at: [0, 0.91]}
    effects:
      - {do: stall, start: {any: [0.35, 0.9]}, value: {any: [2.0, 2.9]}, until: {any: [8, 15]}}
  - name: poor brushes
    effects:
      - {do: ripple, by: [0.05, 0.5]}
  - name: winding short
    effects:
      - {do: load, start: 0.02, end: 1, by: [0.4, 2.0], edge: 0.02}
  - name: low friction current
    zh: 摩擦电流偏小
    signature: flat at 1.3-1.8 A for many seconds
    signature_zh: 电流平稳地维持在 1.3 至 1.8 A，持续多秒
    cause: [loose clutch, 摩擦联结器过松]
    check: [clutch spring, 摩擦联结器弹簧]
    shows:
      - {ending: stalled, amps: [0, 1.9], extra_s: [1.5, 999]}
      - {evidence: friction, symptom: low, ending: stalled, at: [0, 99], extra_s: [0, 999]}
    effects:
      - {do: stall, start: {any: [0.15, 0.9]}, value: [1.8, 1.3], until: {any: [8, 15]}}
  - name: sticky cut-off contacts
    zh: 自动开闭器不灵活
    signature: a normal throw, then friction current for a while
    signature_zh: 转换正常，随后出现一段摩擦电流
    cause: [stiff pivot, 拐轴不灵活]
    check: [pivots, 拐轴]
    shows: [{stage: locking, ending: stalled, at: [0.91, 99], extra_s: [0, 3.3]}]
    effects:
      - {do: stall, start: 1, value: {any: [2.0, 2.9]}, seconds: [0.2, 3.0]}
  - name: fails to lock
    signature: friction current from the end of the throw, for many seconds
    cause: [lock blocked or gap out of adjustment, 锁闭受阻或缺口失调]
    check: [closure and detection gap, 密贴和表示缺口]
  - name: high friction current
    zh: 摩擦电流偏大
    signature: friction current over the station's limit
    cause: [tight clutch, 摩擦联结器过紧]
    check: [clutch spring, 摩擦联结器弹簧]
    shows: [{evidence: friction, symptom: high, ending: stalled, at: [0, 99], extra_s: [0, 999]}]

# Each machine's contacts feed the next, so one record holds them in turn. The detector finds two to four by itself.
ZD6 crossover:
  like: ZD6
  simulated: {in_turn: 2}

ZDJ9:
  like: S700K
  simulated: {level: [420, 680], run_s: [4.5, 5.5], peak: [1800, 3000]}

# The hump yard's fast machine. Points that haven't finished after about 1.3 s go back by themselves.
ZD7:
  like: any DC machine
  known_by: {run_s: [0.5, 1.1], amps: [2.4, 10]}
  shortest_s: 0.4
  simulated:
    channels: [current]
    level: [3.5, 5.5]
    run_s: [0.68, 0.8]
    peak: [14, 20]
    decay_s: [0.03, 0.05]
    load: 0.08
    noise: [0.008, 0.02]
  faults:
  - name: hard locking
    effects: [{do: load, start: 0.7, end: 1, by: [0.25, 1.0], edge: 0.4}]
  - name: jam mid-throw
    effects: [{do: stall, start: {any: [0.45, 0.7]}, times: [1.7, 2.2], until: 1.4}]
  - name: high running resistance
    effects: [{do: load, start: 0, end: 1, by: [0.2, 0.5], edge: 0.02}, {do: slow, start: 0.3, end: 1, seconds: [0.1, 0.2]}]
  - name: open starting circuit
    effects: [{do: stall, start: 0, value: {any: [0, 0.04]}, seconds: {any: [0.1, 0.4]}}]

# A 110 V machine with an internal lock, such as the HW or the Style 63. Its figures are rough.
DC machine:
  like: any DC machine
  aliases: [HW, Style 63, M63, M23, ZD9]
  simulated:
    channels: [current]
    level: [3.0, 6.0]
    run_s: [2.5, 4.0]
    peak: [12, 20]
    decay_s: [0.05, 0.1]
    load: 0.1
    noise: [0.008, 0.02]
  faults:
  - name: hard unlocking
    effects: [{do: load, start: 0.06, end: {any: [0.22, 0.3]}, by: [0.2, 1.0]}]
  - name: hard locking
    effects: [{do: load, start: {any: [0.8, 0.88]}, end: 1, by: [0.2, 1.0], edge: 0.4}]
  - name: jam mid-throw
    effects: [{do: stall, start: {any: [0.35, 0.75]}, times: [1.5, 2.2], until: {any: [6, 9]}}]
  - name: fails to lock
    effects: [{do: stall, start: {any: [0.88, 0.98]}, times: [1.5, 2.2], until: {any: [6, 9]}}]
  - name: poor brushes
    effects: [{do: ripple, by: [0.1, 0.5]}]

# A DC pump drives rams that clamp each blade to its stock rail. Its figures are rough.
clamp lock:
  like: DC machine
  aliases: [RCPL]
  simulated: {level: [4.0, 8.0], run_s: [2.0, 4.0], peak: [16, 26], against_gauge: 1.7, slowed_by_cold: [0.1, 0.3]}
  faults:
  - name: oil leak
    zh: 油路漏油
    signature: current a little low; the throw takes much longer
    signature_zh: 电流略低，动作时间大幅延长
    cause: [low oil or air in the circuit, 缺油或油路进气]
    check: [oil level and hoses, 油位和油管]
    shows: [{stage: whole, symptom: [long, low], also_long: true, level: [0, 1.05]}]
    effects:
      - {do: load, start: 0.03, end: 1, by: [-0.02, -0.1]}
      - {do: slow, start: 0.3, end: 1, seconds: [0.5, 2.0]}
