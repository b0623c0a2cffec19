# The exam's questions that aren't computed. Each text is [English, Chinese]. A paper draws a few, and shuffles their options.

lesson 2:
  - ask: ["In a four-wire circuit, what keeps 1DQJ up while the blades move?", 四线制电路中，尖轨移动期间是什么使 1DQJ 保持吸起？]
    right: [the motor's current, 电机的电流]
    wrong: [[the interlocking's order, 联锁的操纵命令], [its slow release, 它的缓放], [the indication current, 表示电流]]
    why: [The motor's current flows through its coil 1-2., 电机电流流过它的 1-2 线圈。]
  - ask: ["A train enters the section while the blades are moving. What do they do?", 尖轨正在转换时列车驶入区段，尖轨会怎样？]
    right: [finish the throw, 转换到底]
    wrong: [[stop where they are, 就地停止], [go back, 退回原位], [wait until the train has passed, 等列车通过后再继续]]
    why: [DGJ is checked only at the start., DGJ 只在启动时检查。]
  - ask: ["Why is the indication's diode outdoors?", 表示二极管为什么装在室外？]
    right: [so that touching cores give no indication, 使芯线相混时不会给出表示]
    wrong: [[so that it protects the motor from surges, 为电机吸收浪涌], [so that less voltage is lost in the cable, 减小电缆上的压降], [so that the motor can be reversed, 使电机能够反转]]
    why: ["Current that misses the diode stays alternating, and lifts neither relay.", 绕过二极管的电流仍是交流，不能使表示继电器吸起。]
  - ask: ["Which rows of the auto switch are closed while the blades are on their way?", 转换途中，自动开闭器哪两排接点接通？]
    right: [1 and 4, 第 1、4 排]
    wrong: [[1 and 3, 第 1、3 排], [2 and 4, 第 2、4 排], [2 and 3, 第 2、3 排]]
    why: ["Both motor rows are closed, so it can be thrown either way.", 两排动作接点都接通，所以两个方向都能转。]
  - ask: ["What flows during a five-wire machine's small step?", 五线制曲线的小台阶是什么电流？]
    right: [the motor's supply through the diode, 动作电源流过二极管的电流]
    wrong: [[the transformer's current through DBJ, 表示变压器流过 DBJ 的电流], [the current of the motor as it coasts, 电机惯性转动时的电流], [the current of the slipping clutch, 摩擦联结器打滑时的电流]]
    why: ["The diode is already connected, and 1DQJ hasn't yet dropped.", 二极管已经接入，而 1DQJ 尚未落下。]
  - ask: ["A ZD6 is blocked by a stone, and nobody does anything. What happens?", ZD6 被石子卡住，又无人处理，会怎样？]
    right: [the motor runs on, 电机一直空转]
    wrong: [[TJ cuts it off, TJ 把它切断], [BHJ drops and cuts it off, BHJ 落下把它切断], [it throws itself back, 它自动转回原位]]
    why: ["The four-wire circuit has no timer, and the friction current holds 1DQJ.", 四线制没有限时装置，摩擦电流使 1DQJ 一直自闭。]

lesson 3:
  - ask: ["With hook locks, what moves during unlocking?", 采用钩式外锁闭时，解锁阶段哪根尖轨在动？]
    right: [only the open blade, 只有斥离尖轨]
    wrong: [[only the closed blade, 只有密贴尖轨], [both blades, 两根都动], [neither blade, 两根都不动]]
    why: [The bar draws the open blade while the other hook drops., 另一侧锁钩落下的同时，锁闭杆已带动斥离尖轨。]
  - ask: ["Which result passes the 2 mm and 4 mm test?", 2 mm、4 mm 试验中，哪种结果合格？]
    right: [it locks on 2 mm only, 只在夹 2 mm 时锁闭]
    wrong: [[it locks on 4 mm only, 只在夹 4 mm 时锁闭], [it locks on both gauges, 两种情况都锁闭], [it locks on neither gauge, 两种情况都不锁闭]]
    why: ["It must tolerate 2 mm, and refuse 4 mm.", 2 mm 应能锁闭，4 mm 不得锁闭。]
  - ask: ["Throws to normal end with a hump, and throws to reverse begin with one. What is likeliest?", 转向定位时末段有鼓包，转向反位时初段有鼓包。最可能的原因是什么？]
    right: [tight closure at normal, 定位密贴过紧]
    wrong: [[tight closure at reverse, 反位密贴过紧], [dry slide chairs, 滑床板缺油], [a loose friction clutch, 摩擦联结器过松]]
    why: ["It is hard to lock at normal, and hard to unlock from there.", 在定位锁闭困难，从定位解锁也困难。]
  - ask: ["What sets the height of a blocked ZD6's long, flat current?", ZD6 受阻后那段平直电流的高度取决于什么？]
    right: [how the clutch is adjusted, 摩擦联结器的调整]
    wrong: [[how large the obstacle is, 障碍物的大小], [where the blades stopped, 尖轨停下的位置], [how wide the detection gap is, 表示缺口的大小]]
    why: [The clutch slips at the force that it is set to., 摩擦联结器在调定的力下打滑。]
  - ask: ["A ZD6 crossover's record holds one perfect throw, and no more. Where is the fault?", ZD6 双动道岔的记录中只有一次完好的动作。故障在哪里？]
    right: ["outdoors, beyond the first machine", 室外，第一动之后]
    wrong: [["outdoors, before the first machine", 室外，第一动之前], ["indoors, in the starting relays", 室内的启动继电器], ["nowhere: that is normal", 没有故障，这是正常的]]
    why: [The first machine should have passed the current on to the second., 第一动应当把电流传给第二动。]
  - ask: ["What curve does trailing leave?", 挤岔会留下什么样的曲线？]
    right: [none at all, 没有曲线]
    wrong: [[a short spike, 一个短促的尖峰], [a long stall, 长时间的受阻], [a throw with no small step, 没有小台阶的动作]]
    why: [Nothing is recorded unless the turnout is ordered., 不操纵就没有记录。]
  - ask: ["The closure and the detection gap both need adjusting. In which order?", 密贴和表示缺口都需要调整，顺序应当怎样？]
    right: ["the closure, then the gap", 先密贴，后缺口]
    wrong: [["the gap, then the closure", 先缺口，后密贴], ["either: they are independent", 顺序任意，两者互不影响], ["the gap alone, which corrects both", 只调缺口即可]]
    why: [Moving the blade moves the notch., 尖轨一动，缺口也跟着动。]

lesson 4:
  - ask: ["After an order, the old indication never goes out. Where do you look?", 操纵后原表示始终不消失，应检查哪里？]
    right: [1DQJ's pick-up circuit, 1DQJ 的励磁电路]
    wrong: [[the motor's cores in the cable, 电缆中的启动芯线], [the diode and its contacts, 二极管及其接点], [the blades and their lock, 尖轨和锁闭装置]]
    why: [1DQJ would have cut the indication., 1DQJ 只要吸起，就会切断表示。]
  - ask: ["The indication's two cores read 0 V at the rack. You lift one, and 110 V appears on the indoor side. What is wrong?", 分线盘上两根表示芯线之间为 0 V。甩开一根外线后，室内一侧出现 110 V。这是什么故障？]
    right: [a short outdoors, 室外短路]
    wrong: [[a break outdoors, 室外断路], [a short indoors, 室内短路], [a break indoors, 室内断路]]
    why: ["The supply is sound, and the cable was pulling it down.", 电源正常，是室外把电压拉低了。]
  - ask: ["A ZD6 draws no current. During a throw, its motor's cores read 220 V at the rack. What is wrong?", ZD6 没有动作电流。操纵时在分线盘测得启动芯线之间有 220 V。这是什么故障？]
    right: [a break outdoors, 室外断路]
    wrong: [[a short outdoors, 室外短路], [a short indoors, 室内短路], [a break indoors, 室内断路]]
    why: ["The relay room sent the supply, and nothing took it.", 室内已送出电源，室外没有构成回路。]
  - ask: ["What must come before any measurement on a failed turnout?", 对故障道岔做任何测量之前，必须先做什么？]
    right: [booking it out of use, 登记停用]
    wrong: [[changing the fuses, 更换熔断器], [cranking it over by hand, 手摇道岔], [restoring the indication, 先恢复表示]]
    why: ["Until then it may be thrown, or a train may be sent over it.", 否则它随时可能被操纵，或有列车通过。]

lesson 5:
  - ask: ["Which is a wrong-side failure?", 哪一项是导向危险侧的故障？]
    right: [it lies reverse and shows normal, 实际在反位，却显示定位]
    wrong: [[it lies reverse and shows nothing, 实际在反位，却没有表示], [it stops half-way and shows nothing, 停在中途，没有表示], [it won't leave normal and shows normal, 在定位转不动，显示定位]]
    why: [Only a false indication lets a signal clear., 只有错误的表示才会使信号开放。]
  - ask: ["What did Rongjiawan, Waterloo and Dalwhinnie have in common?", 荣家湾、滑铁卢和达尔惠尼三起事故有什么共同点？]
    right: [wiring gave a false indication, 配线给出了错误的表示]
    wrong: [[stretcher bars came apart, 连接杆失效], [a monitor's alarm was ignored, 监测报警被忽视], [the blades moved under a train, 尖轨在列车下方转换]]
    why: [Each had wires that didn't belong., 每一起都有不应存在的配线。]
  - ask: ["Which can a motor's curve show?", 电机的曲线能反映哪一项？]
    right: [dry slide chairs, 滑床板缺油]
    wrong: [[a loose nut on a stretcher, 连接杆螺母松动], [a drifting detection gap, 表示缺口正在偏移], [trailing between two throws, 两次动作之间的挤岔]]
    why: [Only that adds load during a throw., 只有它会增加转换时的负载。]
  - ask: ["A method calls a throw normal. What has it shown?", 某种方法判定一次动作“正常”。这说明了什么？]
    right: [the curve was like the usual ones, 曲线与平时相似]
    wrong: [[the turnout is safe for trains, 道岔可以安全行车], [the blades lie as the panel says, 尖轨位置与表示一致], [the next inspection can be left out, 下一次巡检可以取消]]
    why: ["A curve records effort, and nothing else.", 曲线只记录出力，别无其他。]
  - ask: ["A new machine has been fitted. What proves that its indication is true?", 新换了一台转辙机。怎样才能证明它的表示正确？]
    right: [a correspondence test on site, 现场的位置核对试验]
    wrong: [[the maker's test certificate, 厂家的合格证], [a normal curve in each direction, 两个方向的曲线都正常], [the usual voltages at the rack, 分线盘电压正常]]
    why: [Only a look at the blades can catch wiring that lies., 只有亲眼查看尖轨，才能发现配线造成的假表示。]

essays:
  - ask:
      - A turnout has lost its indication, and trains are waiting. A colleague can see that it is locked, and offers to bridge the faulty contact. Say what you do, and why. Use one accident.
      - 道岔失去表示，列车正在等候。同事看到它已经锁闭，提议把故障接点封连。说明你会怎样做，理由是什么，并举一起事故为例。
    look for:
      - "Two marks each: refuses; the indication is the interlocking's only proof; a bridge stays whatever the blades do, and can be forgotten; books it out, repairs, and proves both positions; a fitting accident, rightly told."
      - 每点 2 分：拒绝；表示是联锁唯一的依据；封连线不随尖轨变化，还可能被遗忘；登记停用、修复并核对定、反位；事故举例恰当、叙述正确。
  - ask:
      - A manager says that, now that every curve is monitored, inspections can be halved. Reply. Use one accident.
      - 有管理者认为，既然每条曲线都有监测，巡检可以减半。请予以回应，并举一起事故为例。
    look for:
      - "Two marks each: a curve shows only effort, and only in a throw; two defects that add no load; a falling curve may be the dangerous one; what monitoring does give; a fitting accident, rightly told."
      - 每点 2 分：曲线只反映转换时的出力；举出两种不增加负载的缺陷；曲线降低也可能是危险的；监测确有的作用；事故举例恰当、叙述正确。
  - ask:
      - One machine of a crossover has been replaced, and its first curves are perfect. Say what must be done before trains run, and why. Use one accident.
      - 双动道岔更换了一台转辙机，最初几条曲线都很完美。说明恢复行车之前还必须做什么，理由是什么，并举一起事故为例。
    look for:
      - "Two marks each: a curve doesn't prove position; blades against panel, in both positions; each end left wrong in turn; the 2 mm and 4 mm test, or temporary wires counted out; a fitting accident, rightly told."
      - 每点 2 分：曲线不能证明位置；定、反位分别核对尖轨与表示；逐端做不一致试验；2 mm、4 mm 试验或清点临时配线；事故举例恰当、叙述正确。
