# The faults that the circuit pages, the trainer and the exam can inject. faults.py explains the fields.

- {name: [1DQJ's pick-up coil is open, 1DQJ 励磁线圈断线], place: indoors, opens: 1DQJ 3-4}
- {name: [2DQJ is stuck, 2DQJ 不转极], place: indoors, sticks: 2DQJ}
- {name: [BHJ never picks up, BHJ 不吸起], place: indoors, sticks: BHJ, only: five-wire}
- {name: [fuse RD1 has blown, 熔断器 RD1 熔断], place: indoors, opens: RD1, only: five-wire}
- {name: [fuse RD2 has blown, 熔断器 RD2 熔断], place: indoors, opens: RD2, only: five-wire}
- {name: [fuse RD3 has blown, 熔断器 RD3 熔断], place: indoors, opens: RD3}
- {name: [two phases of the supply are swapped, 电源错相], place: indoors, swaps_phases: true, only: five-wire}
- {name: [transformer BB is open, 表示变压器 BB 断线], place: indoors, opens: BB}
- {name: [DBJ's coil is open, DBJ 线圈断线], place: indoors, opens: DBJ}
- {name: [FBJ's coil is open, FBJ 线圈断线], place: indoors, opens: FBJ}
- {name: [the capacitor is open, 电容断路], place: indoors, opens: C, only: four-wire}
- {name: [the capacitor is shorted, 电容短路], place: indoors, shorts: C, only: four-wire}

- {name: [core X1 is open, X1 断线], place: cable, opens: X1}
- {name: [core X2 is open, X2 断线], place: cable, opens: X2}
- {name: [core X3 is open, X3 断线], place: cable, opens: X3}
- {name: [core X4 is open, X4 断线], place: cable, opens: X4}
- {name: [core X5 is open, X5 断线], place: cable, opens: X5, only: five-wire}
- {name: [cores X2 and X3 touch, X2 与 X3 混线], place: cable, joins: [X2, X3], only: four-wire}

- {name: [contact 11-12 is open, 11-12 接点不通], place: machine, opens: 11-12}
- {name: [contact 41-42 is open, 41-42 接点不通], place: machine, opens: 41-42}
- {name: [contact 23-24 is open, 23-24 接点不通], place: machine, opens: 23-24}
- {name: [contact 33-34 is open, 33-34 接点不通], place: machine, opens: 33-34}
- {name: [the safety contact is open, 安全接点（遮断器）断开], place: machine, opens: 05-06, only: four-wire}
- {name: [the safety contact is open, 安全接点（遮断器）断开], place: machine, opens: K, only: five-wire}
- {name: [a brush has lost contact, 碳刷不接触], place: machine, opens: armature, only: four-wire}
- {name: [winding V is open, 电机 V 绕组断线], place: machine, opens: V, only: five-wire}
- {name: [the diode is open, 二极管断路], place: machine, opens: Z}
- {name: [the diode is shorted, 二极管击穿], place: machine, shorts: Z}
- {name: [the diode is the wrong way round, 二极管接反], place: machine, reverses: Z}
- {name: [the detection gap is shut, 卡缺口], place: machine, shuts_gap: true}

- {name: [the lock won't release, 不能解锁], place: track, blocks_at: 0.15}
- {name: [a stone lies between blade and stock rail, 尖轨与基本轨之间夹石子], place: track, blocks_at: 0.6}
- {name: [the lock won't engage, 不能锁闭], place: track, blocks_at: 0.93}
