"""The lessons' diagrams, labelled in English and Chinese. Blue parts are learned, and yellow ones are fixed rules."""

import matplotlib.pyplot as plt
import numpy as np

from turnout_lib.plots.sketch import ACCENT, DATA, FIXED, LEARNED, RESULT, THROW_OUTLINE, Sketch
from turnout_lib.plots.style import COLOURS, GREY


def splits() -> plt.Axes:
    """The throws of four machines, split at random and split by machine."""
    sketch = Sketch(5.2)
    machines = 4
    throws = 8
    at_random = np.random.default_rng(3).permutation(machines * throws).reshape(machines, throws) < throws
    by_machine = np.indices((machines, throws))[0] == machines - 1
    for left, title, tested in ((3, "at random 随机划分", at_random), (10, "by machine 按转辙机划分", by_machine)):
        sketch.text((left + 2.45, 4.8), title, fontsize=10)
        for machine, throw in np.ndindex(machines, throws):
            fill = ACCENT if tested[machine, throw] else LEARNED
            sketch.box((left + 0.7 * throw, 4 - 0.75 * machine), "", (0.55, 0.55), fill)
    for machine in range(machines):
        sketch.text((1.3, 4 - 0.75 * machine), f"machine 转辙机 {machine + 1}")
    for x, fill, name in ((4.2, LEARNED, "training throw 训练样本"), (9.2, ACCENT, "test throw 测试样本")):
        sketch.box((x, 0.6), "", (0.45, 0.45), fill)
        sketch.text((x + 0.45, 0.6), name, ha="left")
    return sketch.ax


def network() -> plt.Axes:
    """One neuron, and a network with one hidden layer."""
    sketch = Sketch(6)
    sketch.text((3.1, 5.6), "one neuron 一个神经元", fontsize=10)
    for number, (x, y) in enumerate(sketch.layer(0.5, (4.4, 3, 1.6), labels=("$x_1$", "$x_2$", "$x_3$")), 1):
        sketch.arrow((x + 0.3, y), (2.3, 3 + (y - 3) * 0.2))
        sketch.text((1.6, 3.35 + (y - 3) * 0.6), f"$w_{number}$")
    sketch.node((2.75, 3), r"$\Sigma + b$", LEARNED, 0.52)
    sketch.arrow((3.27, 3), (3.9, 3))
    sketch.box((4.55, 3), "", (1.3, 1.1), FIXED)
    sketch.trace((4.05, 2.65), (1, 0.7), np.maximum(np.linspace(-1, 1, 9), 0))
    sketch.text((4.55, 2.05), "ReLU")
    sketch.arrow((5.2, 3), (5.8, 3))
    sketch.text((6.05, 3), "$h$")

    sketch.text((11.7, 5.6), "a network 一个网络", fontsize=10)
    inputs = sketch.layer(7.9, (4.8, 3.9, 3, 2.1, 1.3))
    hidden = sketch.layer(10.1, (4.35, 3.45, 2.55, 1.65), LEARNED)
    scores = sketch.layer(12.3, (3.9, 3, 2.1), LEARNED)
    sketch.connect(inputs, hidden)
    sketch.connect(hidden, scores)
    sketch.box((13.55, 3), "softmax", (0.7, 2.5), FIXED, rotation=90)
    for (x, y), probability in zip(scores, (0.1, 0.7, 0.2), strict=True):
        sketch.arrow((x + 0.3, y), (13.2, y))
        sketch.ax.barh(y, 1.6 * probability, 0.4, left=14.1, color=COLOURS[2])
        sketch.text((14.5 + 1.6 * probability, y), f"{probability}")
    names = {
        7.9: "curve $x$\n曲线",
        10.1: "hidden $h$\n隐藏层",
        12.3: "scores $z$\n得分",
        14.7: "probabilities $p$\n概率",
    }
    for x, name in names.items():
        sketch.text((x, 0.45), name)
    sketch.text((9, 5), "$W_1$")
    sketch.text((11.2, 4.55), "$W_2$")
    return sketch.ax


def masked_autoencoder() -> plt.Axes:
    """A curve with hidden segments, through the encoder to its two outputs."""
    sketch = Sketch(6)
    hidden = (2, 5)
    for segment in range(8):
        x = 0.45 + 0.5 * segment
        sketch.box((x, 4.2), "", (0.5, 1.5), GREY if segment in hidden else "white")
        sketch.arrow((x, 3.45), (x, 2.45))
        sketch.box((x, 1.95), "", (0.34, 1), LEARNED)
    sketch.trace((0.2, 3.55), (4, 1.3), np.where(np.isin(np.arange(80) // 10, hidden), np.nan, THROW_OUTLINE))
    sketch.text((2.2, 5.45), "segments, two hidden\n分段，遮住两段")
    sketch.text((2.2, 0.85), "tokens + position codes\n词元 + 位置编码")
    sketch.arrow((4.2, 1.95), (5.1, 1.95))
    sketch.box((7.2, 2.2), "", (4.2, 2.6), "white")
    sketch.text((7.2, 3.05), "encoder 编码器")
    sketch.box((6.2, 1.95), "attention\n注意力", (1.7, 1.2), LEARNED)
    sketch.arrow((7.05, 1.95), (7.4, 1.95))
    sketch.box((8.25, 1.95), "network\n前馈网络", (1.7, 1.2), LEARNED)
    sketch.arrow((9.3, 1.95), (9.7, 1.95), (9.7, 4.2), (10.2, 4.2))
    sketch.arrow((9.7, 1.95), (10.2, 1.95))
    sketch.box((11.15, 4.2), "decoder\n解码器", (1.9, 1.1), LEARNED)
    sketch.box((11.15, 1.95), "class head\n分类头", (1.9, 1.1), LEARNED)
    for y in (4.2, 1.95):
        sketch.arrow((12.1, y), (12.7, y))
    sketch.box((14.3, 4.2), "", (3.2, 1.5), RESULT)
    sketch.trace((12.8, 3.55), (3, 1.3), THROW_OUTLINE)
    sketch.text((14.3, 5.45), "the whole curve\n完整的曲线")
    sketch.box((14.3, 1.95), "which fault\n哪种故障", (3.2, 1.1), RESULT)
    return sketch.ax


def belief_network() -> plt.Axes:
    """One step of contrastive divergence, and a stack of RBMs under an ELM."""
    sketch = Sketch(6)
    sketch.text((3.2, 5.6), "one RBM 一个受限玻尔兹曼机", fontsize=10)
    sketch.box((1.2, 1.3), "curve $v_0$\n曲线", (2, 1.1))
    sketch.box((2.3, 4.1), "features $h_0$\n特征", (2, 1.1), LEARNED)
    sketch.box((4.1, 1.3), "rebuilt $v_1$\n重构", (2, 1.1), RESULT)
    sketch.box((5.2, 4.1), "features $h_1$\n特征", (2, 1.1), LEARNED)
    sketch.arrow((1.3, 1.85), (2, 3.55))
    sketch.arrow((2.6, 3.55), (3.7, 1.85), colour=ACCENT)
    sketch.arrow((4.3, 1.85), (5, 3.55))
    for x, name in ((1.25, "$W$"), (3.6, r"$W^\top$"), (5.1, "$W$")):
        sketch.text((x, 2.8), name)

    sketch.text((11.6, 5.6), "the whole method 完整的方法", fontsize=10)
    sizes = {7.7: (5, DATA), 9.7: (4, LEARNED), 11.7: (3, LEARNED), 13.7: (4, FIXED), 15.6: (2, RESULT)}
    layers = [
        sketch.layer(x, [3.2 + 0.8 * (i - (n - 1) / 2) for i in range(n)], fill) for x, (n, fill) in sizes.items()
    ]
    names = ("RBM 1", "RBM 2", "random\n随机权重", "least squares\n最小二乘")
    for below, above, name in zip(layers, layers[1:], names, strict=False):
        sketch.connect(below, above)
        sketch.text(((below[0][0] + above[0][0]) / 2, 1.15), name, fontsize=8)
    for left, right, name in ((7.7, 11.6, "DBN 深度置信网络"), (11.8, 15.6, "ELM 极限学习机")):
        sketch.line((left, 0.75), (left, 0.6), (right, 0.6), (right, 0.75))
        sketch.text(((left + right) / 2, 0.25), name)
    return sketch.ax


def swarm_step() -> plt.Axes:
    """The three pulls on one particle, and the move that they add up to."""
    sketch = Sketch(4.4)
    sketch.node((4, 1), "$x$", LEARNED)
    sketch.text((2.6, 1), "particle\n粒子")
    for place, symbol, name in (
        ((5, 3.8), "$p$", "its own best\n个体最优"),
        ((12, 1), "$g$", "the swarm's best\n群体最优"),
    ):
        sketch.line((4, 1), place, colour=GREY, linestyle=":")
        sketch.node(place, symbol, RESULT)
        sketch.text((place[0] + (1.6 if symbol == "$g$" else -1.5), place[1]), name)
    sketch.arrow((4.3, 1.1), (6.4, 1.7))
    sketch.arrow((6.4, 1.7), (6.95, 3.2))
    sketch.arrow((6.95, 3.2), (10.2, 3.2))
    sketch.text((6.3, 1.28), "inertia 惯性", fontsize=8)
    sketch.text((5.75, 2.5), "towards p\n朝向 p", fontsize=8)
    sketch.text((8.5, 3.5), "towards g 朝向 g", fontsize=8)
    sketch.node((10.5, 3.2), "", ACCENT)
    sketch.text((12, 3.2), "next position\n下一个位置")
    return sketch.ax


def self_organising_map() -> plt.Axes:
    """One training step of a map, and the health index of a new throw."""
    sketch = Sketch(5.2)
    steps = np.arange(4)
    for left, title in ((1, "training 训练"), (9, "scoring 计算健康指数")):
        units = np.stack(np.meshgrid(left + 1.1 * steps, 0.6 + 1.1 * steps), axis=-1)
        for strand in (*units, *units.transpose(1, 0, 2)):
            sketch.line(*strand, colour=GREY)
        for unit in units.reshape(-1, 2):
            sketch.node(tuple(unit), fill=LEARNED, radius=0.16)
        sketch.node(tuple(units[2, 3]), fill=ACCENT, radius=0.18)
        sketch.text((left + 2.8, 4.8), title, fontsize=10)
    throw = np.array([6.6, 3.0])
    for unit, pull in (((4.3, 2.8), 0.6), ((4.3, 3.9), 0.3), ((4.3, 1.7), 0.3), ((3.2, 2.8), 0.18)):
        sketch.arrow(unit, tuple(unit + pull * (throw - unit)), colour=ACCENT)
    sketch.node(tuple(throw), "$x$", RESULT)
    sketch.text((6.6, 1.5), "healthy throw\n正常动作")
    sketch.line((12.3, 2.8), (15, 3), colour=ACCENT, linestyle="--")
    sketch.node((15, 3), "$x$", RESULT)
    sketch.text((13.7, 3.3), "HI$(x)$")
    sketch.text((14.8, 2), "new throw\n新的动作")
    return sketch.ax


def lstm_cell() -> plt.Axes:
    """One step of an LSTM: the memory along the top, and the four layers that act on it."""
    sketch = Sketch(6.4)
    top = 5.5
    gates = 2.3
    bottom = 1.0
    sketch.text((1, top), "memory 记忆\n$c_{t-1}$")
    sketch.text((1, bottom + 0.1), "state 隐状态\n$h_{t-1}$")
    sketch.text((15.3, top), "$c_t$")
    sketch.text((15.3, bottom), "$h_t$")
    sketch.text((3.5, 0.35), "input $x_t$\n输入")
    sketch.arrow((2.7, 0.2), (2.7, bottom))
    sketch.arrow((2.1, top), (14.9, top), colour=ACCENT)
    sketch.line((2.1, bottom), (11.2, bottom))
    names = {
        3.7: "forget gate $f$\n遗忘门",
        6.2: "input gate $i$\n输入门",
        8.7: "candidate $g$\n候选记忆",
        11.2: "output gate $o$\n输出门",
    }
    for x, name in names.items():
        sketch.arrow((x, bottom), (x, gates - 0.55))
        sketch.box((x, gates), name, (2.25, 1.1), LEARNED)
    sketch.arrow((3.7, gates + 0.55), (3.7, top - 0.3))
    sketch.arrow((6.2, gates + 0.55), (6.2, 3.9), (8.4, 3.9))
    sketch.arrow((8.7, gates + 0.55), (8.7, 3.6))
    sketch.arrow((8.7, 4.2), (8.7, top - 0.3))
    sketch.arrow((13.4, top), (13.4, 4.25))
    sketch.box((13.4, 3.9), "tanh", (1.1, 0.7), FIXED)
    sketch.arrow((13.4, 3.55), (13.4, gates + 0.3))
    sketch.arrow((12.33, gates), (13.1, gates))
    sketch.arrow((13.4, gates - 0.3), (13.4, bottom), (14.9, bottom))
    for place, sign in (((3.7, top), "×"), ((8.7, top), "+"), ((8.7, 3.9), "×"), ((13.4, gates), "×")):
        sketch.box(place, sign, (0.6, 0.6), FIXED, fontsize=11)
        sketch.ax.patches[-1].set_zorder(4.5)
    return sketch.ax


def rbf_network() -> plt.Axes:
    """An RBF network, and the cycle of the genetic search that places its units."""
    sketch = Sketch(6)
    inputs = sketch.layer(0.7, (3.9, 2.5), labels=("$x_1$", "$x_2$"))
    units = [(3.3, y) for y in (5.1, 3.85, 2.6, 1.35)]
    for (x, y), width in zip(units, (0.5, 0.25, 0.4, 0.3), strict=True):
        sketch.node((x, y), fill=LEARNED, radius=0.52)
        sketch.trace((x - 0.4, y - 0.22), (0.8, 0.55), np.exp(-(np.linspace(-1, 1, 30) ** 2) / (2 * width**2)))
    outputs = sketch.layer(5.9, (4.3, 3.2, 2.1), RESULT, ("$o_1$", "$o_2$", "$o_3$"))
    sketch.connect(inputs, units)
    sketch.connect(units, outputs)
    for x, name in ((0.8, "features\n特征"), (3.3, "centres and widths\n中心和宽度"), (5.9, "class scores\n类别得分")):
        sketch.text((x, 0.35), name)

    sketch.text((11.9, 5.6), "one generation 一代", fontsize=10)
    stages = {
        (9.6, 4.2): "score each network\n计算每个网络的代价",
        (14.2, 4.2): "select parents\n选择父代",
        (14.2, 1.6): "cross their genes\n交叉",
        (9.6, 1.6): "mutate\n变异",
    }
    for place, name in stages.items():
        sketch.box(place, name, (3.2, 1.2), FIXED)
    sketch.arrow((11.2, 4.2), (12.6, 4.2))
    sketch.arrow((14.2, 3.6), (14.2, 2.2))
    sketch.arrow((12.6, 1.6), (11.2, 1.6))
    sketch.arrow((9.6, 2.2), (9.6, 3.6))
    return sketch.ax


def topic_model() -> plt.Axes:
    """A made-up log whose words come from its class's topic and from the background."""
    sketch = Sketch(6)
    topics = {
        "radio topic 无线主题": (4.9, LEARNED, "radio  redial  signal  lost …"),
        "background 背景主题": (3, DATA, "brake  mode  received …"),
        "relay topic 继电器主题": (1.1, FIXED, "relay  feedback  wrong …"),
    }
    for name, (y, fill, words) in topics.items():
        sketch.box((2.4, y), f"{name}\n{words}", (4.5, 1.3), fill)
    sketch.box((8.8, 3.9), "", (4.4, 3), "white")
    sketch.text((8.8, 5.75), "a log labelled radio 标签为“无线”的日志")
    log = "radio lost brake mode redial received signal brake test"
    for number, word in enumerate(log.split()):
        fill = LEARNED if word in ("radio", "lost", "redial", "signal") else DATA
        sketch.box((7.4 + 1.4 * (number % 3), 4.85 - 0.95 * (number // 3)), word, (1.3, 0.65), fill, fontsize=8)
    sketch.arrow((4.65, 4.9), (6.6, 4.6))
    sketch.arrow((4.65, 3), (6.6, 3.3))
    sketch.line((4.65, 1.1), (7, 2.3), colour=GREY, linestyle=":")
    sketch.text((8.2, 1.3), "not allowed in training\n训练时不允许使用", color=ACCENT)
    sketch.arrow((11, 3.9), (12.1, 3.9))
    sketch.text((13.9, 5.75), "topic shares 主题比例")
    for y, fill, share in ((4.85, LEARNED, "4/9"), (3.9, DATA, "5/9"), (2.95, FIXED, "0")):
        sketch.box((13.9, y), share, (2.6, 0.65), fill)
    return sketch.ax
