"""The usual names of columns, and finding the row that holds them."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Sequence
from typing import NamedTuple

# In order of preference. Letter case, spaces, "_", "-" and "." do not matter.
TEXT = (
    "user query",  # beside it, `query` is what the search engine made of it
    *("query", "text", "utterance", "message", "top queries", "queries", "search query"),
    *("search term", "search terms", "search keyword", "query text", "message text"),
    *("user message", "user input", "question", "sentence", "keyword", "keywords", "term"),
    *("phrase", "example", "content", "body", "search"),
    *("查询", "查询词", "热门查询", "搜索词", "搜索查询", "文本", "消息", "消息内容", "用户输入"),
    *("用户问题", "问题", "问句", "句子", "语句", "关键词", "关键字", "内容", "查詢", "熱門查詢"),
    "正文",
    *("上位のクエリ", "requêtes les plus fréquentes"),
)
SEARCH = re.compile("query|queries|search|keyword|term|搜索|查询|查詢|关键")  # in a column's name
TITLE = ("title", "标题", "標題")
SUBJECT = ("subject", "主题", "主題", "邮件主题")
DESCRIPTION = ("description", "描述", "问题描述", "说明")
BODY = ("body", *DESCRIPTION, "正文", "message", "content", "内容")
LABEL = (
    *("label", "labels", "intent", "intents", "intent name", "category", "class"),
    *("标签", "意图", "意图名称", "类别", "分类", "標籤", "意圖"),
)
URL = (
    *("url", "clicked url", "click url", "page", "page url", "landing page", "link"),
    *("网址", "链接", "点击链接", "网页", "页面", "網址"),
)
COUNT = (
    *("count", "frequency", "freq", "searches", "search count", "query count", "total searches"),
    *("total unique searches", "search volume", "volume", "traffic"),
    *("event count", "total events", "occurrences", "nb visits"),
    *("次数", "数量", "频次", "频率", "计数", "搜索次数", "查询次数", "搜索量", "次數"),
)
IMPRESSIONS = (
    *("impressions", "impr"),
    *("表示回数", "展示", "展示次数", "展现量", "曝光", "曝光量", "曝光次數"),
)
CLICKS = (
    *("clicks", "url clicks", "click count"),
    *("点击次数", "点击量", "点击数", "点击", "點擊", "clics", "クリック数"),
)
DATE = (
    *("date", "data date", "event date", "day", "timestamp", "datetime", "created at", "sent at"),
    *("created date", "created time", "create time"),
    *("query time", "time", "日期", "时间", "时间戳", "创建时间", "发送时间", "時間"),
)
TIME = (  # beside a date column
    *("time", "time of day", "event time", "timestamp", "event timestamp", "datetime"),
    *("created at", "sent at", "query time"),
    *("时间", "时刻", "时间戳", "创建时间", "发送时间", "時間"),
)
DURATION = ("time", "query time", "时间", "時間")  # these may not be dates
SPEAKER = (
    *("role", "sender", "direction", "speaker", "sender type", "author type", "is bot"),
    *("speaker role", "author role", "sender role", "participant role", "participant type"),
    *("speaker type", "from role", "is user", "from user", "is from user", "is customer"),
    *("is agent", "from bot", "inbound", "incoming", "is inbound", "is human", "from customer"),
    *("角色", "发送者", "发送方", "发送人", "说话人", "发言人", "方向"),
)
PERSON = (  # speakers, if one of them is a bot
    *("author", "from", "participant", "who", "actor", "sent by", "user", "user name", "name"),
    *("author name", "sender name", "speaker name", "from name", "participant name", "昵称"),
)
SIDE = ("event", "type", "type name", "user type", "message type", "source")  # vaguer still
REPLY = (  # the bot's, in the row of the query that it answers
    *("response", "reply", "bot response", "bot reply", "bot message", "agent response", "bot"),
    *("assistant", "answer", "回复", "机器人回复"),
)
CONVERSATION = (
    *("conversation id", "conversation", "conv id", "convo id", "dialogue id", "dialog id"),
    *("dialogue", "dialog", "chat id", "thread id", "call id", "ticket id", "transcript id"),
    *("会话id", "对话id", "会话编号", "对话编号", "会话", "會話id"),
)
SESSION = ("session id", "session")
TURN = (
    *("turn", "turn id", "turn number", "turn index", "turn no", "turn idx", "turn order"),
    *("turn position", "message index", "message number", "sequence", "seq", "轮次"),
)
_USUAL = (*TEXT, *LABEL, *URL, *COUNT, *IMPRESSIONS, *CLICKS, *DATE, *SPEAKER)
HEADER_ROWS = 50  # the header is looked for in this many


class Header(NamedTuple):
    known: int  # 0 without any of the names looked for, else how many usual names it has
    width: int
    row: int


def plain(name: str) -> str:
    return re.sub(r"[\s_.\-\ufeff]+", "", unicodedata.normalize("NFKC", name).casefold())


def spaced(name: str) -> str:
    """In lower case, with a space between the words of `camelCase`."""
    return re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name).lower()


def words_in(name: str) -> list[str]:
    return re.findall(r"[^\W_]+", spaced(name))


def matching(columns: Iterable[str], names: Iterable[str]) -> list[str]:
    """The columns that have one of these names, in the names' order; an exact spelling first."""
    alike = defaultdict(list)
    for column in columns:
        alike[plain(column)].append(column)
    return [column for name in names for column in sorted(alike[plain(name)], key=name.__ne__)]


def surest(names: Iterable[str]) -> list[str]:
    """Without those that a table of texts may have, but that do not show it to be one."""
    return [name for name in names if name not in (*DESCRIPTION, *LABEL)]


def subjects_of(body: str, columns: Iterable[str]) -> list[str]:
    """The columns that may head this one. An issue tracker calls it a summary."""
    tracker = ["summary", "short description"] if matching([body], DESCRIPTION) else []
    titles = () if matching([body], ["message", "content"]) else TITLE  # a chat has one too
    return matching(columns, (*SUBJECT, *titles, *tracker)) if matching([body], BODY) else []


def find_header(rows: Sequence[Sequence[str | None]], names: Collection[str]) -> Header | None:
    """The first full row, or a row with one of `names` that has only titles above it.

    A title is a single cell, is narrower than the header, or has an empty row somewhere below.
    """
    wanted = set(map(plain, names))
    filled = [[cell for cell in row if cell and cell.strip()] for row in rows]
    if not (widths := Counter(len(row) for row in reversed(filled) if row)):
        return None
    full = min(widths.most_common(1)[0][0], 2)
    found: list[Header] = []
    widest_above = 0
    for index, row in enumerate(filled):
        if row and (widest_above < max(len(row), 2) or not found):
            known = any(len(cell) < 200 and plain(cell) in wanted for cell in row)
            usual = max(len(matching(row, _USUAL)), 1) if known else 0
            found.append(Header(usual, len(row), index))
        widest_above = max(widest_above, len(row)) if row else 0
    return max(found, key=lambda each: (each.known > 0, each.width >= full, each.known))


def unnamed(width: int) -> list[str]:
    """The columns of a table with no header."""
    return ["text"] if width == 1 else column_names([None] * width)


def column_names(cells: Iterable[str | None]) -> list[str]:
    """A header's cells as names: trimmed, none blank and no two the same."""
    names: dict[str, None] = {}
    for number, cell in enumerate(cells, 1):
        name = (cell or "").strip() or f"column_{number}"
        if name == "*" or (name.startswith("^") and name.endswith("$")):
            name = f"column_{name}"  # Polars would take it for a pattern
        while name in names:
            name = f"{name}_{number}"
        names[name] = None
    return list(names)
