"""Model-written sentences that ask for nothing, from which long messages are simulated.

Settings were chosen with the even lines. The odd ones are for reporting.
"""

ENGLISH = """
I have been a customer of yours for a little over eight years.
My brother recommended you to me when I first came to this country.
We moved to a smaller town in the autumn and are still settling in.
Last week was very busy because both children were off school.
I work nights at a warehouse, so I sleep for most of the morning.
My husband usually deals with this sort of thing, but he is away.
I tried the phone line earlier and gave up after a long wait.
Your colleague in the chat was friendly and suggested that I write.
I am not very good with computers, so please bear with me.
I do not normally complain and I hope this is the right address.
It has been raining here for days and the garden is under water.
The weekend was lovely and we spent most of it by the sea.
I run a small bakery with two employees.
I retired from teaching three years ago.
My mother has been unwell and I have been staying with her.
Our daughter is getting married in June, so there is a lot going on.
I am writing this on the train to work.
I am typing on my phone, so there may be a few mistakes.
So far I have been happy with the service.
In general the app has worked well for me.
I had a look through the help pages before writing.
I searched the forum for a while and read a few old threads.
Email is the best way to reach me.
I am usually at home after six in the evening.
We have just come back from two weeks in Portugal.
I was in Edinburgh for a conference until Thursday.
A friend of mine had something similar happen last year.
My neighbour uses you as well and speaks highly of you.
I would be grateful for an answer this week.
Please get back to me when you have a moment.
I did not have time to write sooner.
I have never had to contact you before.
The dog got out yesterday and we spent hours looking for him.
My car was in the garage all of Monday.
I started a new job in the spring and the hours are long.
I am a student in my final year and exams are close.
To be honest it has been a stressful month.
Anyway, that is the background.
I can send more details if that would be useful.
I have attached a screenshot in case it helps.
My sister set everything up for me originally.
Before this I was with another company for ten years.
We are having the kitchen redone and the house is full of dust.
The builders were here again this morning.
I know you must get a lot of messages.
I realise that it is a busy time of year for you.
Yesterday I spoke to someone called Mark at your office.
On Friday I went into town with my son to do some shopping.
I keep careful records of everything in a notebook.
I always pay my bills on time.
It was my birthday on Sunday and the whole family came round.
The weather has finally turned warm.
I live in a village where the signal is poor.
Our internet was down for a day after the storm.
What a week it has been!
Sorry for the long message.
I have been meaning to get in touch for a while.
My partner thinks that I worry too much.
I recently had an operation on my knee and am resting at home.
I travel a lot for work, mostly around Europe.
""".strip().splitlines()

CHINESE = """
我用你们的产品已经五年多了。
是我同事介绍我来的。
上个月我们刚搬了家，家里还很乱。
最近孩子放假，家里特别热闹。
我平时上夜班，白天基本都在睡觉。
这些事以前都是我爱人在管。
早上打过客服热线，等了很久就挂了。
在线客服态度很好，建议我写邮件。
我年纪大了，不太会用这些东西。
我很少给别人写信，写得不好请见谅。
这几天一直下雨，院子里全是水。
周末我们一家人去了海边。
我自己开了一家小面馆。
我三年前从学校退休了。
我母亲身体不太好，我在老家陪她。
女儿六月份结婚，事情特别多。
总的来说用得还算满意。
之前的体验一直都不错。
写信之前我看过帮助页面。
我在论坛里也翻了半天。
我们刚从云南旅游回来。
上周我在外地出差。
邻居也是你们的老用户。
朋友去年遇到过类似的情况。
希望这周能收到回复。
有空的时候回复我就行。
春天我换了新工作，经常加班。
我是大四的学生，马上要毕业了。
说实话这个月压力挺大的。
情况大概就是这样。
""".strip().splitlines()
