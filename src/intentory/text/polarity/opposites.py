"""Requests for opposite things, which sentence vectors barely tell apart. The lists are
model-written."""

import numpy as np
import polars as pl

from intentory.arrays import Floats

_BETWEEN = r"(?: \S+){0,3} "  # as in "turn the alerts off"
# Each pair is two patterns. A text that has both is read as the second: "取消订阅" holds "订阅".
_PAIRS = (
    (
        f"(?:turn|switch){_BETWEEN}on|enable|(?:re)?activate|(?:re)?subscribe|opt in|sign up|resume"
        "|开通|开启|打开|启用|订阅|激活",
        f"(?:turn|switch|shut){_BETWEEN}off|disable|deactivate|unsubscribe|opt out|stop|pause"
        "|关闭|关掉|停用|禁用|退订|取消订阅|停止",
    ),
    ("lock|freeze|block|冻结|锁定|挂失", "unlock|unfreeze|unblock|解冻|解锁|解挂|解除"),
    (
        f"raise|increase|upgrade|higher|(?:turn|put|bump){_BETWEEN}up|提高|提升|调高|调大|提额|升级",
        f"lower|reduce|decrease|downgrade|(?:turn|bring){_BETWEEN}down|降低|调低|调小|降额|降级",
    ),
    ("add|添加|增加", "remove|delete|删除|移除"),
    ("link|connect|pair|绑定", "unlink|disconnect|unpair|解绑|取消绑定"),
    ("open|create|开户|注册", "close|delete|销户|注销"),
    ("(?:log|sign) ?in|登录", "(?:log|sign) ?out|退出"),
    ("check[ -]?in|入住", "check[ -]?out|退房"),
    ("install|安装", "uninstall|卸载"),
    ("deposit|存款|存钱", "withdraw|取款|取钱"),
    ("buy|买入", "sell|卖出"),
    ("accept|approve", "reject|decline"),
    ("import|upload|导入|上传", "export|download|导出|下载"),
)


def polarities(texts: list[str]) -> Floats:
    """Shape (texts, pairs): 1 or -1 where a prepared text takes a side, else 0."""
    series = pl.Series(texts, dtype=pl.String)
    sides = np.array([[_has(series, side) for side in pair] for pair in _PAIRS])
    return np.where(sides[:, 1], -1, sides[:, 0]).T.astype(np.float32)


def _has(texts: pl.Series, pattern: str) -> Floats:
    return texts.str.contains(rf"(?:^|[^a-z])(?:{pattern})(?:[^a-z]|$)").to_numpy()
