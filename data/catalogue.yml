# The fault catalogue. Its signatures, causes and checks are this project's own, inferred from general engineering
# knowledge. They are not field-verified, and they are not the papers' own fault tables, which are lost.
#
# Each fault is a list of effects on a healthy curve (turnout_lib/simulate/effects.py). A number is fixed, [mild, gross]
# follows the fault's severity, and {any: [low, high]} is drawn afresh for each curve. `start` and `end` are shares of the
# motor's run; `by` and `times` refer to the machine's own running level; `value` is in amperes or watts.
# `held_out` faults are never trained on: they test whether a model can say "unknown".

ZYJ7:
  - name: hard unlocking
    zh: 解锁困难
    signature: current up in the first second or two; the throw takes longer
    cause: [tight closure, 密贴过紧]
    check: [lock hook, 锁钩]
    effects:
      - {do: load, start: 0.03, end: {any: [0.18, 0.32]}, by: [0.03, 0.25]}
      - {do: slow, start: 0.05, end: 0.2, seconds: [0.1, 2.0]}
  - name: jam mid-throw
    zh: 转换卡阻
    signature: current up from mid-throw until the cut-off; no step
    cause: [an object or ice, 异物或结冰]
    check: [gap between blade and stock rail, 尖轨与基本轨之间]
    effects:
      - {do: stall, start: {any: [0.3, 0.8]}, times: [1.04, 1.25], until: {any: [12.5, 19.5]}}
  - name: fails to lock
    zh: 锁闭卡阻
    signature: the same rise, from the last sixth of the throw
    cause: [lock misaligned, 锁闭机构错位]
    check: [lock frame, 锁闭框]
    effects:
      - {do: stall, start: {any: [0.85, 0.98]}, times: [1.04, 1.25], until: {any: [12.5, 19.5]}}
  - name: phase loss
    zh: 断相
    signature: one phase at zero and the others high; over within a second
    cause: [open wire, 断线]
    check: [breakers and cable, 断路器和电缆]
    effects:
      - {do: stall, start: 0.02, times: [1.5, 2.0], seconds: {any: [0.3, 0.8]}}
      - {do: lose_phase}
  - name: indication open
    zh: 表示电路断路
    signature: a normal throw with no step
    cause: [open diode or contact, 二极管或接点断路]
    check: [detection gap, 表示缺口]
    effects:
      - {do: step, times: 0}
  - name: shorted diode
    zh: 二极管击穿
    signature: the step up to twice as high
    cause: [surge, 浪涌]
    check: [indication diode, 表示二极管]
    effects:
      - {do: step, times: [1.15, 2.1]}
  - name: oil leak
    zh: 油路漏油
    held_out: true
    signature: current a little low; the throw takes much longer
    cause: [low oil or air in the circuit, 缺油或油路进气]
    check: [oil level, 油位]
    effects:
      - {do: load, start: 0.03, end: 1, by: [-0.02, -0.1]}
      - {do: slow, start: 0.05, end: 1, seconds: [0.6, 5.0]}
  - name: poor contact
    zh: 接点接触不良
    held_out: true
    signature: one phase dips briefly, again and again
    cause: [oxide, 接点氧化]
    check: [contacts, 接点]
    effects:
      - {do: dips, count: [2, 8], depth: [0.15, 1.0], seconds: 0.16}
  - name: drives out of step
    zh: 主副机不同步
    held_out: true
    signature: a late shoulder; the throw takes a little longer
    cause: [uneven oil flow, 油量不均]
    check: [flow valves, 调节阀]
    effects:
      - {do: load, start: {any: [0.7, 0.8]}, end: 1, by: [0.03, 0.12]}
      - {do: slow, start: 0.8, end: 1, seconds: [0.2, 1.5]}

S700K:
  - name: hard unlocking
    zh: 解锁困难
    signature: a hump of power in the first second and a half
    cause: [tight closure, 密贴过紧]
    check: [lock hook, 锁钩]
    effects:
      - {do: load, start: 0.04, end: {any: [0.2, 0.3]}, by: [0.12, 1.0], edge: 0.5}
  - name: uneven resistance
    zh: 转换阻力异常
    signature: waves of power while the blades move
    cause: [dry slide chairs, 滑床板缺油]
    check: [slide chairs, 滑床板]
    effects:
      - {do: waves, start: 0.2, end: 0.85, by: [0.08, 0.45], hz: {any: [0.6, 1.6]}}
  - name: jam mid-throw
    zh: 转换卡阻
    signature: high power from mid-throw until the cut-off; no step
    cause: [an object, 异物]
    check: [gap between blade and stock rail, 尖轨与基本轨之间]
    effects:
      - {do: stall, start: {any: [0.36, 0.76]}, value: [1000, 1400], until: 13}
  - name: hard locking
    zh: 锁闭困难
    signature: power up in the last second; the step is normal
    cause: [tight rod, 密贴杆过紧]
    check: [closure, 密贴]
    effects:
      - {do: load, start: {any: [0.78, 0.88]}, end: 1, by: [0.1, 0.75], edge: 0.5}
  - name: fails to lock
    zh: 锁闭卡阻
    signature: high power from the end of the throw until the cut-off
    cause: [lock blocked, 锁闭机构卡阻]
    check: [lock frame, 锁闭框]
    effects:
      - {do: stall, start: {any: [0.86, 0.99]}, value: [1000, 1400], until: 13}
  - name: shorted diode
    zh: 二极管击穿
    signature: the step up to twice as high
    cause: [surge, 浪涌]
    check: [indication diode, 表示二极管]
    effects:
      - {do: step, times: [1.2, 2.1]}
  - name: indication open
    zh: 表示电路断路
    signature: a normal throw with no step
    cause: [oxidised contact, 接点氧化]
    check: [contacts, 接点]
    effects:
      - {do: step, times: 0}
  - name: early stop
    zh: 中途停转
    signature: power falls to zero part-way
    cause: [phase protector fails, 断相保护器故障]
    check: [phase protector (DBQ), 断相保护器 (DBQ)]
    effects:
      - {do: cut, after: {any: [0.5, 3.0]}}

ZD6:
  - name: open starting circuit
    zh: 启动电路断线
    signature: almost no current; the record lasts under a second
    cause: [broken wire or fuse, 断线或熔丝熔断]
    check: [voltage at the cable rack, 分线盘电压]
    effects:
      - {do: stall, start: 0, value: {any: [0, 0.04]}, seconds: {any: [0.1, 0.4]}}
  - name: shorted outside wiring
    zh: 外线混线
    signature: over 10 A for a moment, then nothing
    cause: [cores touch, 芯线相碰]
    check: [fuse and insulation, 熔丝和绝缘]
    effects:
      - {do: stall, start: 0, value: [10, 16], seconds: {any: [0.1, 0.5]}}
  - name: poor relay contact
    zh: 继电器接触不良
    signature: one to three brief drops towards zero
    cause: [burnt contact, 接点烧损]
    check: [relays 1DQJ and 2DQJ, 1DQJ 和 2DQJ 继电器]
    effects:
      - {do: dips, count: [1, 3], depth: [0.5, 1.0], seconds: 0.2}
  - name: slow unlocking
    zh: 解锁缓慢
    signature: current stays high after the peak
    cause: [tight closure, 密贴过紧]
    check: [closure rod, 密贴调整杆]
    effects:
      - {do: load, start: 0.04, end: {any: [0.2, 0.3]}, by: [0.2, 1.4]}
      - {do: slow, start: 0.08, end: 0.2, seconds: [0.05, 0.8]}
  - name: high locking resistance
    zh: 锁闭阻力大
    signature: current up in the last half second; the throw completes
    cause: [tight blade, 尖轨过紧]
    check: [closure, 密贴]
    effects:
      - {do: load, start: {any: [0.8, 0.88]}, end: 1, by: [0.2, 1.4], edge: 0.4}
  - name: seized machine
    zh: 抱死
    signature: current stays at 4-6 A after the peak
    cause: [gears or clutch bound, 齿轮或摩擦联结器卡死]
    check: [turn it with the hand crank, 手摇把试摇]
    effects:
      - {do: stall, start: 0.03, value: [4, 6], seconds: {any: [5, 10]}}
  - name: obstruction
    zh: 夹异物
    signature: friction current from mid-throw, for many seconds
    cause: [ballast or ice, 道砟或结冰]
    check: [gap between blade and stock rail, 尖轨与基本轨之间]
    effects:
      - {do: stall, start: {any: [0.35, 0.9]}, value: {any: [2.0, 2.9]}, until: {any: [8, 15]}}
  - name: poor brushes
    zh: 碳刷接触不良
    signature: ripple throughout
    cause: [wear or carbon dust, 磨损或积碳]
    check: [commutator, 换向器]
    effects:
      - {do: ripple, by: [0.05, 0.5]}
  - name: winding short
    zh: 定子转子混线
    signature: running current up to three times the usual; the throw completes
    cause: [failed insulation, 绝缘损坏]
    check: [coil resistance, 线圈电阻]
    effects:
      - {do: load, start: 0.02, end: 1, by: [0.4, 2.0], edge: 0.02}
  - name: low friction current
    zh: 摩擦电流偏小
    signature: flat at 1.3-1.8 A for many seconds
    cause: [loose clutch, 摩擦联结器过松]
    check: [clutch spring, 摩擦联结器弹簧]
    effects:
      - {do: stall, start: {any: [0.15, 0.9]}, value: [1.8, 1.3], until: {any: [8, 15]}}
  - name: sticky cut-off contacts
    zh: 自动开闭器不灵活
    signature: a normal throw, then friction current for a while
    cause: [stiff pivot, 拐轴不灵活]
    check: [pivots, 拐轴]
    effects:
      - {do: stall, start: 1, value: {any: [2.0, 2.9]}, seconds: [0.2, 3.0]}
