"""The words and phrases of chats, by the part that they play in a query.

The lists are model-written. In them `_` joins the words of a phrase.
"""

from functools import cache

NUMBER_WORDS = """
    zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen
    sixteen seventeen eighteen nineteen twenty thirty forty fifty sixty seventy eighty ninety
    hundred thousand
"""
STREET_WORDS = """
    street st road rd avenue ave lane ln drive dr boulevard blvd court ct way place pl terrace
    crescent close highway hwy parkway pkwy square circle trail colony nagar marg
"""
WORDS_BY_ROLE = {
    "greeting": """
        hi hello hey hai helo hallo hiya howdy hola namaste greetings good_morning good_afternoon
        good_evening gud_morning gm how_are_you how_r_u how_are_u hows_it_going how_is_it_going
        whats_up are_you_there are_u_there r_u_there anyone_there anybody_there need_help
        need_some_help need_a_help need_your_help need_ur_help want_help can_you_help
        nice_to_meet_you you_connected we_connected still_there still_here still_connected
        are_we_still on_the_line you_with_me you_here you_online 你好 您好 你们好 嗨 哈喽 哈罗 喂
        在吗 在么 在不在 在嘛 有人吗 有人在吗 早上好 上午好 中午好 下午好 晚上好 早安
    """,
    "thanks": """
        thanks thank thankyou thanku thanking thx thnx thanx thnks thnk thks tnx ty tq tysm
        cheers appreciate appreciated grateful problem_solved issue_solved issue_resolved 谢谢 多谢
        感谢 谢了 谢啦 辛苦 麻烦你了 麻烦您了 麻烦了
    """,
    "yes": """
        yes yeah yep yup yea ya yah ok okay okey okie oki kk alright all_right sure of_course
        ofcourse got_it go_ahead sounds_good makes_sense no_problem no_worries will_do 好的 好吧
        好滴 好嘞 好啊 好呀 是的 对的 对啊 嗯 哦 噢 行吧 没错 没问题 知道了 明白 收到 当然
    """,
    "no": """
        no nope nah nothing not_now not_really not_yet never_mind nevermind thats_all that_is_all
        thats_it that_is_it that_was_it that_was_all will_be_all thatll_be_all would_be_all
        thats_enough thats_everything im_good im_done i_am_done all_set not_today dont_think_so 不用
        不是 不要 不了 不对 不需要 没有了 没了 没事 算了 就这些 就这样 没有其他 没别的
    """,
    "goodbye": """
        bye goodbye cya see_you see_ya good_night goodnight take_care nice_day good_day great_day
        wonderful_day good_one you_too same_to_you talk_later 再见 拜拜 晚安 回见 下次聊
    """,
    # Means yes in a chat, and may be a search elsewhere.
    "approval": """
        good great fine nice cool perfect awesome excellent super superb wonderful brilliant lovely
        amazing fantastic correct right exactly absolutely definitely certainly agreed understood
        noted done confirmed welcome sorry wow oh ah hm k lol haha please_do good_job great_job
        good_work great_work one_moment one_minute hold_on please_wait wait waiting one_second
        just_a_moment 好 行 对 可以 确认 确定 了解 没有 不错 太好了 哈哈 呵呵 稍等 抱歉 不好意思
    """,
    # What courtesies are padded with.
    "polite": """
        sir madam mam maam dear team bro buddy mate friend guys everyone lot lots alot much very ta
        really well help helping helped helpful assistance support service information info time
        today day morning evening afternoon night weekend ahead later soon else more other further
        everything anything enough kind kindness effort efforts patience response reply quick useful
        valuable answer answered answers question questions concern concerns query queries clear
        hope glad happy many again chat session end solved resolved understand needed think guess
        please pls plz kindly and also now then still minute moment 亲 亲亲 客服 老师 非常 十分 很
        太 帮助 帮忙 解答 回复 耐心 问题 其他 暂时
    """,
    "function": """
        a an the i im ive id ill me my mine myself we our us you u your ur yours it its this that
        thats these those there here he she his her they them is am are was were be been being have
        has had do did or but so for to of in on at by with from as about all just too only some any
        will can could would should like if got actually um uh s 我 你 您 的 了 是 啊 呀 吧 呢 哈 啦
        嘛 那 这 就 都 也 在 为 和 个 们 已经
    """,
    "wish": """
        want wants wanted wanna need needs would_like id_like like_to can_i can_you can_u could_i
        could_you would_you will_you may_i do_you do_i is_there are_there is_it should_i prefer
        have_to trying_to looking_for request let_me show_me give_me tell_me 想 要 需要 能 帮 请
        麻烦 吗 么
    """,
    "negation": """
        not cant cannot unable dont didnt doesnt wont isnt hasnt havent never wasnt werent couldnt
        wouldnt arent no_longer 不 没 无法 未
    """,
    # What people ask to have done, or complain of, whatever the business.
    "action": """
        activate add apply block book buy call cancel change check claim close connect create delete
        dispute download exchange find fix get install open pay play refund register remove renew
        reorder replace report reschedule reset return search send sign log set start stop switch
        track transfer unblock unlock unsubscribe update upgrade withdraw status broken crashed slow
        slowly crashes damaged declined delayed error expired failed fails faulty issue late locked
        lost missing problem stolen stuck trouble twice forgot forgotten crash freezes frozen 查 退
        换 改 取消 办理 开通 关闭 申请 投诉 预约 转账 挂失 注销 充值 催 丢 坏 失败 错误 打开 设置
        播放 搜 发送 买 订票
    """,
    "question": """
        what whats when where wheres why which who how 什么 怎么 怎样 如何 为什么 为啥 哪 多少 多久
        几 谁
    """,
    "introduction": """
        name_is my_self first_name last_name full_name 我叫 我姓 名字是 名字叫 姓名是
    """,
    # What a value is labelled with.
    "field": """
        name surname number num nos account acct ac card credit debit ssn social security pin cvv
        code zip postcode pincode postal address email mail phone mobile cell password passcode
        username user order booking confirmation reference ref ticket policy member customer invoice
        tracking serial last digit digits ending ends date birth dob born amount total quantity qty
        age old years dollars usd euros pounds rs rupees pm th nd apt apartment company ltd limited
        inc llc pvt suite flat floor dot gmail yahoo hotmail gmailcom yesterday tomorrow january
        february march april june july august september october november december jan feb mar apr
        jun jul aug sep sept oct nov dec monday tuesday wednesday thursday friday saturday sunday
        手机号 手机 电话 号码 订单号 单号 卡号 账号 帐号 尾号 身份证 证件 验证码 密码 邮箱 地址 邮编
        编号 后四位 金额 生日 收货 收件人 联系人 号 年 月 日 点 元 块 位 岁 今天 明天 后天 昨天 上午
        下午 晚上 先生 女士 小姐 姓名
    """,
    "street": f"{STREET_WORDS} 省 市 区 县 镇 村 路 街 大道 巷 弄 小区 栋 幢 单元 楼 室",
    "number": f"{NUMBER_WORDS} 零 〇 幺 一 二 两 三 四 五 六 七 八 九 十 百 千 万",
}


@cache
def listed_roles() -> dict[str, str]:
    """The role of each listed word and phrase."""
    return {
        entry.replace("_", " "): role
        for role, entries in reversed(WORDS_BY_ROLE.items())
        for entry in entries.split()
    }
