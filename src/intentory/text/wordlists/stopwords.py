"""Words that say nothing about an intent. Negations are not among them: "not working" is one."""

_ENGLISH = """
    a about after again all also am an and any anyone anything are as at be because been before
    being both but by can could did do does doing each for from get gets getting got had has have
    having he hello her here hers hey hi him his how how's i i'd i'll i'm i've if im in into is it
    it's its ive just kindly know let let's like may me might mine more much must my myself need
    needs of ok okay on or our ours please pls really s shall she should so some someone something
    still such t tell than thank thanks that that's the their them then there there's these they
    this those to too u uh um us very want wanted wants was we we're were what what's whats when
    where where's whether which while who who's whom whose why will with would yeah you you're your
    yours
"""
_CHINESE = """
    的 地 得 了 着 过 吗 呢 吧 啊 呀 哦 嘛 啦 哈 么 呗 哇 嗯 喂 之 所 者 等 等等
    我 你 您 他 她 它 咱 俺 我们 你们 他们 她们 它们 咱们 自己 大家 我要 我想 我会 给我 帮我 替我
    这 那 这个 那个 这些 那些 这样 那样 这么 那么 这里 那里 这儿 那儿 这种 那种 此 该 其 其他 其它
    什么 什么样 啥 怎 怎么 怎样 怎么样 咋 如何 为什么 为何 哪 哪个 哪些 哪里 哪儿 哪有 那有 谁 几
    多少 是否 能否 有没有 是不是 能不能 可不可以 会不会
    是 有 在 为 和 与 及 以及 跟 同 或 或者 还是 而 而且 并 并且 但 但是 可是 因为 所以 如果 然后
    把 被 让 给 对 对于 关于 有关 从 向 往 到 于 以 用 由 比 按 上 下 中 里 内 后 前 时
    就 都 也 还 又 再 才 才能 只 很 太 最 更 挺 非常 已 已经 正在 一直 就是 还有 到底
    要 想 想要 需要 能 能够 会 可 可以 应该 请 请问 麻烦 帮 帮忙 告诉 知道 来 去 你好 您好 谢谢
    一 个 些 一个 一些 一下 一点 一种 一首 一条 一张 一份 来个 几个 各 各种 每 所有
    有个 有些 一般 一样 一起 下列 哪项 哪种 哪家 哪位 多久 多大 咋样
"""
STOPWORDS = frozenset((_ENGLISH + _CHINESE).split())

# Many of these are English words too, so they count only in texts that are not English.
FOREIGN_STOPWORDS = frozenset(
    """
    aber alle als am an auch auf aus bei beim bin bis bitte brauche da danke dann darf das dass dem
    den denn der des die diese diesem diesen dieser dieses doch du ein eine einem einen einer eines
    er es etwas für gern gerne gibt guten hab habe haben hallo hat hatte hier ich ihnen ihr ihre im
    in ins ist ja jetzt kann kannst können könnte könnten mal man mein meine meinem meinen meiner
    meines mich mir mit möchte möchten muss nach noch nur ob oder schon sehr sein sich sie sind so
    soll über um und uns unser unsere vom von vor wann war warum was weil welche welcher welches
    wenn wer werden wie wieder will wir wird wo wurde würde zu zum zur
    a al algo como cómo con cual cuál cuáles cuando cuándo de del desde donde dónde el él ella en
    es esa ese eso esta está están este esto estoy favor gracias gustaría ha hacer han hay he hola
    la las le lo los más me mi mí mis muy necesito nos o para pero podría por puede pueden puedes
    puedo que qué quien quiero quisiera se ser si sí sobre son soy su sus te tengo tiene tu un una
    unas unos usted y ya yo
    à ai aimerais au aux avec avez avoir besoin bonjour ça ce ces cet cette comment dans des dois
    elle est et été être faire faut il ils je les ma mais merci mes moi mon ne notre nous on ont
    ou où par peut peux plaît pour pourquoi pouvez puis quand quel quelle quelles quels qui quoi sa
    ses sont souhaite suis sur svp très une veux vos votre voudrais vous
    """.split()  # noqa: SIM905
)
