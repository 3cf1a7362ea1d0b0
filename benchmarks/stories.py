"""Model-written sentences that ask for nothing, from which long messages are simulated.

They were written after the settings had been chosen on others like them.
"""

ENGLISH = """
I signed up in 2019 after reading about you in the paper.
My wife and I have shared everything since we got married.
We spent Christmas with my parents in Wales.
It took me a while to find this address.
I teach piano to children in the afternoons.
Things have been hectic since the baby arrived.
I am away on a course for most of next week.
My father passed away in March and there has been a lot of paperwork.
One of your staff was very kind to me the last time I got in touch.
I asked a few people at work and none of them knew either.
The office is closed today, so I finally have some time.
I am sorry if this has gone to the wrong department.
I am seventy-four and my grandson does most things for me.
Overall I have no complaints about your company.
I cycled to the station this morning and got soaked.
We adopted a cat a few weeks ago and she keeps us awake.
My English is not perfect, as I grew up in Poland.
I would appreciate a quick reply.
I mostly use an old laptop that my employer gave me.
Last night we had friends over for dinner and the subject came up.
It is the end of the quarter, which is always a busy time for us.
I have copied in my colleague, who knows the history.
The snow has kept us indoors for three days.
I read the answers on your website twice.
There is no great hurry on my side.
Our team has grown from four people to twelve this year.
I was on a plane for most of yesterday.
To give you some context, I look after a small charity.
Several of my friends have switched to you as well.
I hope that all of this makes sense.
""".strip().splitlines()

CHINESE = """
我是二零一九年注册的老用户。
春节我们回了一趟湖南老家。
我在一所小学教语文。
家里刚添了二宝，每天忙得团团转。
下周我要去外地参加培训。
上次联系你们的时候，工作人员特别耐心。
问了几个同事，大家都不清楚。
今天单位放假，总算有点空。
我今年七十岁了，平时都靠孙子。
早上骑车上班，淋了一身雨。
前阵子领养了一只小猫。
昨晚和朋友吃饭时聊到了这件事。
月底公司事情比较多。
这两天下大雪，一直没出门。
网站上的说明我看了两遍。
我这边倒是不着急。
我们团队今年从四个人变成了十二个人。
身边好几个朋友也在用。
先简单介绍一下背景。
以上就是全部经过。
""".strip().splitlines()
