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
    check:
      - "the lock on the side that was closed: is it dry, or the closure too tight? Repeat the 2 mm and 4 mm test"
      - 原密贴侧的锁闭装置是否缺油、密贴是否过紧；调整后做 2 mm、4 mm 试验
    shows: [{stage: unlocking, symptom: [high, long]}]
  - name: uneven resistance
    zh: 转换阻力异常
    signature: waves or a hump while the blades move
    signature_zh: 尖轨移动时曲线波动或出现鼓包
    cause: [dry slide chairs, 滑床板缺油]
    check:
      - "each slide chair for dirt, dryness or a bright rub mark; then the rods, for rubbing on ballast or sleepers"
      - 逐块查看滑床板有无脏污、缺油或磨亮的痕迹；再看杆件是否碰擦道砟或轨枕
    shows:
      - {stage: [unlocking, throwing, locking, whole], symptom: rough, level: [0.8, 9]}
      - {stage: throwing, symptom: high}
  - name: jam mid-throw
    zh: 转换卡阻
    signature: the motor is held from mid-throw
    signature_zh: 从转换中途起电机受阻
    cause: [an object, 异物]
    check:
      - "between blade and stock rail on the closing side, for a stone or ice; then the slide chairs and rods"
      - 待密贴一侧的尖轨与基本轨之间有无石子或冰雪；再查滑床板和杆件
    shows: [{stage: throwing, ending: stalled}]
  - name: hard locking
    zh: 锁闭困难
    signature: effort up at the end; the throw completes
    signature_zh: 动作末段负载升高，转换能够完成
    cause: [tight rod, 密贴杆过紧]
    check:
      - "the closure on the side that locks, and its lock for dryness or burrs; repeat the 2 mm and 4 mm test"
      - 锁闭一侧的密贴是否过紧，锁闭装置是否缺油或有毛刺；调整后做 2 mm、4 mm 试验
    shows: [{stage: locking, symptom: [high, long, spike]}]
  - name: fails to lock
    zh: 锁闭卡阻
    signature: the motor is held from the end of the throw
    signature_zh: 从动作末段起电机受阻
    cause: [lock blocked, 锁闭机构卡阻]
    check:
      - "the blade's tip for a small object; then the lock's alignment and the closure, with the 2 mm and 4 mm test"
      - 尖轨尖端有无细小异物；再查锁闭装置是否别卡、密贴是否过紧，并做 2 mm、4 mm 试验
    shows: [{stage: locking, ending: stalled}]
  - name: indication open
    zh: 表示电路断路
    signature: a normal throw with no position reported
    cause: [open diode or contact, 二极管或接点断路]
    check:
      - "volts at the rack: none is indoors or a short; full AC without DC is outdoors (detection gap, contacts, diode)"
      - 测分线盘表示电压：无电压为室内故障或混线；有交流无直流为室外断路（缺口、接点、二极管）
    shows: [{stage: indication, symptom: missing}]
  - name: early stop
    zh: 中途停转
    signature: the motor stops part-way
    signature_zh: 电机中途停转
    cause: [the starting circuit opens, 启动电路中途断开]
    check:
      - "whether it was ordered back; then volts at the rack in a throw: if they fail, 1DQJ; if they hold, the brushes"
      - 是否中途往回操纵；再于操纵时测分线盘：电压中断查 1DQJ，电压不断查碳刷
    shows: [{symptom: short, ending: cut}]
  - name: poor contact
    zh: 接点接触不良
    signature: brief dips
    signature_zh: 曲线短暂下陷
    cause: [oxide, 接点氧化]
    check:
      - "the auto switch's motor contacts and the safety contact for burning; then that channel's terminals"
      - 自动开闭器的动作接点和安全接点有无烧损；再查该回路的各个端子
    shows: [{symptom: dip}]
  - name: open starting circuit
    zh: 启动电路断线
    signature: the motor never runs
    signature_zh: 电机未转动
    cause: [broken wire or fuse, 断线或熔丝熔断]
    check:
      - "volts at the rack in a throw: absent is indoors (fuses, relays); present is outdoors (safety contact, cable)"
      - 操纵时测分线盘：无电压查室内（熔断器、继电器）；有电压查室外（安全接点、电缆）
    shows:
      - {evidence: dead, ending: cut}
      - {stage: whole, symptom: low, evidence: level, ending: stalled, level: [0, 0.5], at: [0, 99]}
  - name: shorted outside wiring
    zh: 外线混线
    signature: a very high current for a moment, then nothing
    cause: [cores touch, 芯线相碰]
    check:
      - "the fuse; then, with the cores lifted at the rack, the insulation between them, and the cable box for water"
      - 熔断器；再在分线盘甩开外线，测线间绝缘，并查电缆盒是否进水
    shows: [{stage: start, symptom: high, ending: cut}]
  - name: fails to unlock
    zh: 解锁卡阻
    signature: the motor is held from the start until the cut-off
    cause: [lock bound or frozen, 锁闭机构卡死或冻结]
    check:
      - "the lock on the closed side for ice or binding, and its closure; on an AC machine, also the phase order"
      - 密贴侧的锁闭装置是否冻结或卡死、密贴是否过紧；交流转辙机还要查相序
    shows: [{stage: unlocking, ending: stalled}]
  - name: slow starting relay
    zh: 启动继电器动作迟缓
    signature: the motor starts late
    cause: [relay 2DQJ slow to change over, 2DQJ 转极迟缓]
    check:
      - "indoors: how promptly 2DQJ turns, the 24 V at its coil, and the contact of 1DQJ that feeds it"
      - 室内：2DQJ 转极是否迅速、线圈的 24 V 电压，以及给它送电的 1DQJ 接点
    shows: [{stage: start, symptom: long}]
  - name: high inrush
    zh: 启动电流偏大
    signature: the starting peak is high
    cause: [shorted turns or a stiff motor, 匝间短路或电机卡滞]
    check:
      - "the supply voltage; then, with the motor isolated, its windings' resistance and insulation"
      - 电源电压；再断开电机，测绕组的电阻和绝缘
    shows: [{stage: start, symptom: high}]
  - name: low supply voltage
    zh: 电源电压偏低
    signature: the peak or the whole run is low
    cause: [low supply or a resistive joint, 电源偏低或线路接触电阻大]
    check:
      - "whether its neighbours are low too (the supply); if not, volts at the rack and at the machine in a throw"
      - 相邻道岔是否同样偏低（电源）；否则在操纵时对比分线盘和转辙机端的电压
    shows:
      - {stage: [start, whole], symptom: low, voltage_normal: false}
      - {evidence: [voltage, voltage gap], symptom: low, ending: [completed, stalled, cut], level: [0, 99]}
      - {evidence: voltage swing, level: [0, 99]}
  - name: high running resistance
    zh: 转换阻力大
    signature: effort up throughout
    signature_zh: 全程负载偏高
    cause: [dry or dirty slide chairs, 滑床板缺油或脏污]
    check:
      - "the slide chairs: clean and oil them, and throw again; if it stays high, the rods and the motor"
      - 清扫滑床板并涂油后再试；仍然偏高则查杆件和电机
    shows:
      - {stage: whole, symptom: high}
      - {stage: whole, symptom: long, level: [1.05, 99]}
  - name: slow throw
    zh: 转换缓慢
    signature: the throw takes longer at the usual effort
    cause: [the drive slips or is short of power, 传动打滑或动力不足]
    check:
      - "volts at the machine in a throw; then the clutch for slip or, if hydraulic, the oil's level and pressure"
      - 操纵时转辙机端的电压；再查摩擦联结器是否打滑，液压转辙机查油位和油压
    shows: [{stage: whole, symptom: long}]
  - name: short stroke
    zh: 动程不足
    signature: the throw completes sooner than usual
    cause: [rods or cut-off contacts out of adjustment, 杆件或自动开闭器失调]
    check:
      - "at once, that the blade is closed and locked (4 mm test); then the opening, the rods and the cut-off contacts"
      - 立即确认尖轨密贴并锁闭（4 mm 试验）；再查开程、杆件和自动开闭器
    shows: [{stage: whole, symptom: short}]
  - name: loose linkage
    zh: 杆件松旷
    signature: effort falls away while the blades should move
    cause: [a loose or broken rod, 杆件松动或折断]
    check:
      - "at once, that both blades follow the machine; then each rod, pin and bolt for play or cracks"
      - 立即确认两根尖轨都随转辙机动作；再逐个检查杆件、销轴和螺栓有无旷动或裂纹
    shows:
      - {stage: [unlocking, throwing], symptom: low}
      - {stage: whole, symptom: low, evidence: level, peak: [0.9, 9]}
      - {stage: whole, symptom: low, evidence: level, voltage_normal: true}
      - {stage: whole, symptom: short, level: [0, 0.9]}
      - {stage: locking, symptom: short, ending: cut, level: [0.4, 0.92]}
  - name: loose closure
    zh: 密贴过松
    signature: too little effort at locking
    cause: [closure too slack, 密贴力不足]
    check:
      - "the closure: on a 4 mm gauge it must neither lock nor indicate. Adjust it, and then the detection gap"
      - 密贴：夹 4 mm 试验片不得锁闭、不得有表示；先调密贴，后调缺口
    shows: [{stage: locking, symptom: low}]
  - name: brief obstruction
    zh: 瞬间卡阻
    signature: a brief spike; the throw completes
    cause: [a stone or a burr, 道砟或毛刺]
    check:
      - "the slide chairs and rods for a crushed stone, a burr or a fresh scratch; the spike's time tells where"
      - 滑床板和杆件上有无压碎的石子、毛刺或新的划痕；由尖峰的时刻判断位置
    shows: [{symptom: spike}]
  - name: high supply voltage
    zh: 电源电压偏高
    signature: the recorded voltage is high
    cause: [the supply's regulator or tapping, 电源调压或抽头不当]
    check: [supply panel, 电源屏]
    shows: [{evidence: [voltage, voltage gap], symptom: high}]
  - name: suspect sensor
    zh: 采集异常
    signature: one channel is scaled or gone, yet the throw keeps its time and its indication
    cause: [a faulty sensor or a changed ratio, 采集传感器故障或变比改变]
    check: ["compare the monitor with a meter; if they agree, the voltage at the machine", 用仪表核对监测值；如一致，再测转辙机端电压]
    shows: [{sensor: true}]

any AC machine:
  like: any machine
  motor: AC
  faults:
  - name: shorted diode
    zh: 二极管击穿
    signature: the step up to twice as high
    signature_zh: 小台阶升高，最高可达两倍
    cause: [surge, 浪涌]
    check:
      - "indication volts at the rack: about half the usual AC, and no DC, confirms it. Prove both positions afterwards"
      - 测分线盘表示电压：交流约为平时的一半且无直流即可确认；更换后核对定、反位表示
    shows: [{stage: indication, symptom: high}]
  - name: phase loss
    zh: 断相
    signature: one phase at zero
    cause: [open wire, 断线]
    check:
      - "that phase's core at the rack in a throw: low is indoors (fuse, relay); full is outdoors (cable, contact, winding)"
      - 操纵时在分线盘测所缺一相：电压低查室内（熔断器、继电器）；正常查室外（电缆、接点、绕组）
    shows: [{evidence: lost phase, ending: [completed, stalled, cut]}]
  - name: phase imbalance
    zh: 三相不平衡
    signature: the phases differ
    cause: [a resistive joint or a damaged winding, 接触电阻大或绕组损伤]
    check:
      - "the three voltages at the rack; if they are equal, each core's terminals and each winding's resistance"
      - 分线盘的三相电压；若平衡，再查各芯线的端子和各绕组的电阻
    shows: [{evidence: [imbalance, phase gap]}]
  - name: weak indication
    zh: 表示电路电阻偏大
    signature: the step is low
    cause: [a resistive joint or an ageing resistor, 接触电阻大或电阻老化]
    check:
      - "the indication's AC and DC volts at the rack, against their usual values; then the diode, its resistor and contacts"
      - 分线盘的交、直流表示电压与平时对比；再查二极管、电阻及所经接点
    shows: [{stage: indication, symptom: low}]
  - name: poor indication contact
    zh: 表示接点接触不良
    signature: the step breaks up
    cause: [worn detection contacts, 表示接点磨损]
    check:
      - "the auto switch's indication contacts for wear, frost and depth; then the detection gap"
      - 自动开闭器表示接点的磨损、结霜和接触深度；再查表示缺口
    shows: [{stage: indication, symptom: rough}]
  - name: relay release time
    zh: 缓放时间异常
    signature: the step is too long or too short
    cause: [relay 1DQJ or the phase protector, 1DQJ 或断相保护器]
    check:
      - "indoors: how long BHJ and then 1DQJ take to drop after the throw, against a neighbour's"
      - 室内：转换结束后 BHJ 和 1DQJ 的落下时间，与相邻道岔对比
    shows: [{stage: indication, symptom: [long, short]}]
  - name: indication wiring fault
    zh: 表示电路配线错误
    signature: the step is on the wrong phases
    cause: [crossed or shorted cores, 芯线错接或混线]
    check:
      - "at once, that blades and panel agree in both positions; then the cores against the site drawing"
      - 立即核对定、反位表示与现场是否一致；再对照图纸检查配线
    shows: [{evidence: [step phases, step pair]}]
  - name: early stop
    cause: [phase protector fails, 断相保护器故障]
    check:
      - "indoors: whether BHJ picks up and stays up in a throw, and the output of the phase protector (DBQ)"
      - 室内：操纵时 BHJ 是否吸起并保持，以及断相保护器 (DBQ) 的输出
  - name: indication open
    signature: a normal throw with no step
    signature_zh: 转换正常，但没有小台阶
    check:
      - "the detection gap; then volts across each indication contact and the diode: the break has them all"
      - 表示缺口；再逐个测表示接点和二极管两端，有电压处即为断点

any DC machine:
  like: any machine
  motor: DC
  faults:
  - name: poor brushes
    zh: 碳刷接触不良
    signature: ripple throughout
    signature_zh: 全程都有纹波
    cause: [wear or carbon dust, 磨损或积碳]
    check:
      - "the brushes' length and springs, and the commutator for carbon dust or burnt bars"
      - 碳刷的长度和弹簧压力，换向器有无积碳或烧痕
    shows: [{stage: [unlocking, throwing, locking, whole], symptom: rough, evidence: ripple, level: [0.8, 9]}]
  - name: winding short
    zh: 定子转子混线
    signature: running current up to three times the usual; the throw completes
    signature_zh: 转换电流最高可达平时的三倍，转换能够完成
    cause: [failed insulation, 绝缘损坏]
    check:
      - "first that the slide chairs aren't dry; then, with the motor isolated, its windings' resistance and insulation"
      - 先排除滑床板缺油；再断开电机，测定子、转子的电阻和绝缘
    shows: [{stage: whole, symptom: high, times: [1.35, 99], also_long: false}]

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
    check:
      - "the oil level, and the hoses and joints for leaks; after topping up, bleed the air and measure the pressure"
      - 油位，油管和接头有无渗漏；补油后排气并测量压力
    shows: [{stage: whole, symptom: [long, low], also_long: true, level: [0, 1.05], extra_s: [0, 999]}]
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
    check:
      - "watch a throw to see which drive arrives late; then its slide chairs and its flow valve"
      - 观察一次转换，看哪个牵引点到位较晚；再查该点的滑床板和调节阀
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
    check:
      - "rack volts in a throw: if they dip too, the contacts of 1DQJ and 2DQJ; if not, the brushes and auto switch"
      - 操纵时测分线盘：电压也跌落，查 1DQJ、2DQJ 接点；否则查碳刷和自动开闭器
    shows: [{symptom: dip}]
    effects:
      - {do: dips, count: [1, 3], depth: [0.5, 1.0], seconds: 0.2}
  - name: slow unlocking
    instead_of: hard unlocking
    zh: 解锁缓慢
    signature: current stays high after the peak
    signature_zh: 启动峰值之后电流持续偏高
    cause: [tight closure, 密贴过紧]
    check:
      - "the closure rod on the side that was closed, for tightness; repeat the 2 mm and 4 mm test, then set the gap"
      - 原密贴侧的密贴调整杆是否过紧；调整后做 2 mm、4 mm 试验，再调缺口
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
    check:
      - "the closure on the side that locks, and the stock rail for a lip; repeat the 2 mm and 4 mm test"
      - 锁闭一侧的密贴是否过紧，基本轨有无肥边；调整后做 2 mm、4 mm 试验
    shows: [{stage: locking, symptom: [high, long, spike]}]
    effects:
      - {do: load, start: {any: [0.8, 0.88]}, end: 1, by: [0.2, 1.4], edge: 0.4}
  - name: seized machine
    zh: 抱死
    signature: current stays at 4-6 A after the peak
    signature_zh: 启动峰值之后电流维持在 4 至 6 A
    cause: [gears or clutch bound, 齿轮或摩擦联结器卡死]
    check:
      - "with the safety contact open, turn it by the hand crank, to tell bound gears from a bound clutch"
      - 断开遮断器后用手摇把试摇，区分是齿轮还是摩擦联结器卡死
    shows: [{ending: stalled, amps: [3.5, 99], at: [0, 0.3]}]
    effects:
      - {do: stall, start: 0.03, value: [4, 6], seconds: {any: [5, 10]}}
  - name: obstruction
    instead_of: jam mid-throw
    zh: 夹异物
    signature: friction current from mid-throw, for many seconds
    signature_zh: 从转换中途起出现摩擦电流，持续多秒
    cause: [ballast or ice, 道砟或结冰]
    check:
      - "between blade and stock rail on the closing side, for ballast or ice; then the slide chairs and rods"
      - 待密贴一侧的尖轨与基本轨之间有无道砟或冰雪；再查滑床板和杆件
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
    check:
      - "the friction current on a 4 mm gauge, both ways, against the rules; then the clutch's spring, and oil on its band"
      - 夹 4 mm 试验片测两个方向的摩擦电流，对照规定；再查摩擦联结器的弹簧，摩擦带是否沾油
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
    check:
      - "that the auto switch snaps over at the end of a hand-cranked throw; then its pivots and springs"
      - 手摇到位时自动开闭器是否迅速转接；再查拐轴和弹簧
    shows:
      - {stage: locking, ending: stalled, at: [0.91, 99], extra_s: [0, 3.3]}
      - {stage: indication, symptom: long}
    effects:
      - {do: stall, start: 1, value: {any: [2.0, 2.9]}, seconds: [0.2, 3.0]}
  - name: fails to lock
    signature: friction current from the end of the throw, for many seconds
    cause: [lock blocked or gap out of adjustment, 锁闭受阻或缺口失调]
  - name: high friction current
    zh: 摩擦电流偏大
    signature: friction current over the station's limit
    cause: [tight clutch, 摩擦联结器过紧]
    check:
      - "the friction current on a 4 mm gauge, both ways, against the rules; then ease the clutch's spring"
      - 夹 4 mm 试验片测两个方向的摩擦电流，对照规定；再调松摩擦联结器的弹簧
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
  known_by: {run_s: [0.5, 1.1], amps: [1.6, 10]}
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
  cut_off_s: 25  # low-voltage versions take 15 s or more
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
    check:
      - "the oil level, and the hoses and rams for leaks; after topping up, bleed the air"
      - 油位，油管和油缸有无渗漏；补油后排气
    shows: [{stage: whole, symptom: [long, low], also_long: true, level: [0, 1.05], extra_s: [0, 999]}]
    effects:
      - {do: load, start: 0.03, end: 1, by: [-0.02, -0.1]}
      - {do: slow, start: 0.3, end: 1, seconds: [0.5, 2.0]}
