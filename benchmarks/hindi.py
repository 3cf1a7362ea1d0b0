"""Requests in Hindi, typed in Latin letters. Model-written, with labels of clinc150."""

_REQUESTS = {
    "order_status": """
        mera order kab aayega | order abhi tak nahi aaya | mera parcel kahan hai
        | delivery kab tak hogi | saman abhi tak nahi pahuncha | order ka status batao
        | mera order kidhar hai | kitne din me delivery hogi | parcel track karna hai
    """,
    "balance": """
        mere account me kitna paisa hai | balance kitna hai | mera balance check karo
        | khate me kitne paise bache hain | account ka balance batao | balance kaise dekhu
        | mujhe apna balance janna hai | saving account me kitna balance bacha hai
    """,
    "pin_change": """
        pin kaise badle | mujhe pin change karna hai | mera pin bhool gaya | naya pin kaise banaye
        | pin reset kar do | card ka pin badalna hai | pin yaad nahi aa raha
        | pin change nahi ho raha
    """,
    "report_lost_card": """
        mera card kho gaya hai | card chori ho gaya | mera card gum ho gaya | card nahi mil raha
        | kisi ne mera card chura liya | khoya hua card block karo | card kahin gir gaya hai
    """,
    "weather": """
        aaj mausam kaisa hai | kal barish hogi kya | bahar kitni garmi hai | mausam ka haal batao
        | aaj ka weather kya hai | kya aaj barish hone wali hai | kal ka mausam kaisa rahega
    """,
    "book_flight": """
        mujhe flight book karni hai | delhi ki flight chahiye | kal ke liye flight ticket book karo
        | mumbai jane ki flight milegi kya | hawai jahaz ka ticket chahiye | flight kaise book kare
    """,
}
_CHAT = """
    mera:mra/meraa kab:kb aayega:ayega/aaega/ayga abhi:abi tak:tk nahi:nhi/nai/nahin/ni aaya:aya
    kahan:kaha/kha hai:h/he/hy hogi:hgi saman:samaan/smaan pahuncha:pohcha/pahucha batao:btao/btaao
    kidhar:kidr/kdhr kitne:ktne karna:krna kitna:ktna paisa:pesa/paysa karo:kro khate:khaate
    paise:pese bache:bche hain:h/hai kaise:kese/kse dekhu:dekhoon mujhe:muje/mjhe apna:apnaa
    janna:jaanna bacha:bcha badle:bdle bhool:bhul gaya:gya naya:nya banaye:bnaye/bnae kar:kr
    badalna:bdlna yaad:yad raha:rha kho:khoo chori:choree gum:ghum chura:churaa liya:lia khoya:khoia
    kahin:kahi aaj:aj mausam:mosam/mousam kaisa:kesa kal:kl barish:baarish/baris kya:kia/ky
    bahar:bhar kitni:ktni garmi:grmi haal:hal hone:hne wali:vali rahega:rhega karni:krni
    chahiye:chaiye/chahie/chiye liye:lie jane:jaane milegi:mlegi hawai:havai jahaz:jahaj kare:kre
"""
CHAT_SPELLINGS = dict(entry.split(":") for entry in _CHAT.split())
_FRAMES = "{}", "bhai {}", "sir {} jaldi bataiye", "{} yaar"

ROWS = [
    (frame.format(text.strip()), label)
    for label, texts in _REQUESTS.items()
    for text in texts.split("|")
    for frame in _FRAMES
]
