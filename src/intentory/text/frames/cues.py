"""Phrases that say what a searcher wants, whatever the subject. The lists are model-written.

They only start the search for a log's own intent words, in `frames`.
"""

from collections import defaultdict
from collections.abc import Sequence
from itertools import groupby, pairwise
from operator import itemgetter

# A hyphen joins two words. Chinese is listed as written, and may be cut into two words.
# In each language, the first phrase stands for the cue in names.
_CUES = {
    "price": """price prices pricing cost costs fee fees how-much cheap cheapest
        价格 价钱 多少钱 费用 报价 收费 售价 票价 贵不贵 贵吗""",
    "buy": "buy purchase for-sale 购买 哪里买 有卖 批发 团购",
    "discount": "discount discounts coupon coupons promo voucher deals on-sale 优惠 优惠券 打折",
    "stock": "stock restock availability available sold-out 有货 库存 现货",
    "delivery": "delivery shipping shipment tracking 发货 物流 运费",
    "return": "return returns returning refund refunds 退货 退款",
    "warranty": "warranty guarantee 保修 质保",
    "size": "size sizes sizing dimensions measurements specs specifications 尺寸 尺码 参数 规格",
    "reviews": "reviews review rating ratings opinions 评价 评测 测评 口碑 好不好",
    "best": "best recommended recommend 推荐 排名 排行 排行榜 最好 哪家 十大",
    "compare": "compare vs versus comparison difference differences 区别 对比 哪个好",
    "download": "download downloads torrent txt 下载",
    "install": "install installing installation setup set-up uninstall 安装",
    "watch": "watch-online streaming episodes 在线观看 观看 在线看 全集 高清 直播 视频",
    "read": "read-online 在线阅读 阅读 最新章节 全文",
    "pictures": "pictures photos images pics wallpaper 图片 照片 壁纸 图库",
    "how_to": """how-to how-do how-can way-to ways-to instructions
        方法 怎么 如何 怎样 咋 办法 做法 步骤 技巧 攻略""",
    "learn": "tutorial tutorials learn course beginners basics introduction 教程 入门 教学",
    "example": "example examples sample samples template templates 范文 例子 模板 范本",
    "manual": "manual documentation docs reference 说明书 手册 文档",
    "fix": """fix repair solve troubleshoot error errors exception failed fails broken unable cannot
        not-working 解决 怎么办 维修 修复 故障 错误 无法""",
    "cause": "cause why causes reason 原因 为什么 为何 怎么回事 咋回事",
    "meaning": "meaning definition define mean means 意思 是什么 什么是 含义 定义 简介 介绍",
    "kind": "kind kind-of kinds-of type-of types-of sort-of style-of category genre 类型 种类 分类",
    "place": "near-me nearest nearby address directions 地址 在哪 在哪里 附近 地图 路线",
    "contact": "contact phone-number customer-service 电话 客服 联系方式",
    "time": "how-long opening-hours schedule timetable 多久 多长时间 什么时候 时刻表",
    "site": "website login log-in sign-in homepage official-site 官网 官方网站 首页 登录 登陆 网址",
    "look_up": "lookup look-up 查询",
    "jobs": "jobs careers vacancies salary 招聘",
}
_QUESTIONS = "what what's who who's where when which how 什么 哪 哪里 谁 吗"
QUESTIONS = frozenset(_QUESTIONS.split())
_CUE_OF = {
    phrase.replace("-", " "): f"<{cue}>"
    for cue, listed in _CUES.items()
    for phrase in listed.split()
}


def cues_in(words: Sequence[str]) -> list[str | None]:
    """For each word, the cue that it is a part of, such as `<price>`. Two words go before one."""
    found = [_CUE_OF.get(word) for word in words]
    for at, (a, b) in enumerate(pairwise(words)):
        if cue := _CUE_OF.get(f"{a} {b}" if a.isascii() else a + b):
            found[at] = found[at + 1] = cue
    return found


def is_cue(term: str) -> bool:
    return term.startswith("<") and " " not in term


def spellings(documents: Sequence[Sequence[str]], chinese: bool) -> dict[str, str]:
    """A phrase for each cue of the documents: the one that stands for it, unless they only ever
    use one other. "Main course" is then not called "main tutorial"."""
    used = defaultdict(set)
    for words in documents:
        for cue, run in groupby(zip(cues_in(words), words, strict=True), itemgetter(0)):
            if cue:
                used[cue].add(("" if chinese else " ").join(word for _, word in run))
    return {
        cue: min(phrases)
        if len(phrases) == 1 and phrases <= _CUE_OF.keys()
        else _usual(cue, chinese)
        for cue, phrases in used.items()
    }


def _usual(cue: str, chinese: bool) -> str:
    phrases = _CUES[cue.strip("<>")].split()
    return next(each for each in phrases if each.isascii() != chinese).replace("-", " ")
