"""A simulated shop log. Its brands, products and wordings are all model-written."""

import random
import re

import polars as pl

BRANDS = """Northpeak Velora Kestrel Ardent Lumio Tidewater Brixton Ferrox Solace Oakhurst Zephra
    Halcyon Ironbark Nimbus Corvid Alpenglow""".split()  # noqa: SIM905
MODELS = """Summit Aero Classic Pro Lite Trail Nova Atlas Echo Vista Pulse Ridge Drift Apex Metro
    Flex Storm Terra X2 360""".split()  # noqa: SIM905
GOODS = """running shoes, rain jacket, backpack, headphones, coffee maker, blender, tent, yoga mat,
    smart watch, desk lamp, office chair, vacuum, sleeping bag, hiking boots, air fryer, speaker,
    suitcase, sunglasses, kettle, helmet, drill, mattress, hoodie, keyboard, stroller"""
WORDINGS = {
    "price": """how much is the _ | _ price | cost of _ | what does the _ cost | price of the _ |
        how much does a _ cost | _ current price | what's the price for _ | _ how much""",
    "size": """_ size guide | what size _ should i get | _ dimensions | how big is the _ |
        size chart for _ | _ measurements | does the _ run small | _ sizing | sizes for _""",
    "return": """return my _ | how do i send back the _ | _ refund | can i return the _ |
        i want my money back for the _ | _ return policy | refund for _ | returning a _""",
    "stock": """is the _ in stock | _ availability | when will _ be back in stock | _ restock |
        do you have the _ available | _ sold out | _ out of stock | is _ still available""",
    "reviews": """_ reviews | is the _ any good | what do customers think of _ | _ ratings |
        customer reviews for _ | is _ worth it | opinions on the _ | review of _""",
    "delivery": """where is my _ order | _ delivery time | track my _ shipment | _ shipping |
        when will my _ arrive | my _ has not arrived | how long to ship the _ | delivery of _""",
    "warranty": """_ warranty | how long is the guarantee on _ | is my _ under warranty |
        warranty claim for _ | _ extended warranty | register _ warranty | _ guarantee""",
    "care": """how to clean _ | _ cleaning instructions | can i wash the _ | _ care guide |
        best way to clean my _ | removing stains from _ | washing a _ | _ maintenance tips""",
    "discount": """_ coupon | discount code for _ | is the _ on sale | _ promo code |
        any deals on _ | _ black friday deal | voucher for the _ | _ discount""",
    "repair": """my _ is broken | _ repair | how to fix _ | _ stopped working |
        spare parts for _ | who can repair my _ | _ not working | fix a damaged _""",
}


def shop_log(seed=0, products=400, queries=5000, models=True):
    """The log (query, url, count and the true intent and product), and the product list.

    Products and intents are unevenly popular. A tenth of the queries leave out the brand, and
    most clicks go to the product's page whatever the intent.
    """
    chance = random.Random(seed)
    goods = [each.strip() for each in GOODS.split(",")]
    every = [f"{brand} {model} {good}" for brand in BRANDS for model in MODELS for good in goods]
    if not models:
        every = [f"{brand} {good}" for brand in BRANDS for good in goods]
    names, rows = chance.sample(every, products), {}
    while len(rows) < queries:
        (product,) = chance.choices(names, [1 / (rank + 20) for rank in range(products)])
        (intent,) = chance.choices(
            list(WORDINGS), [1 / (rank + 5) for rank in range(len(WORDINGS))]
        )
        said = product.split(" ", 1)[1] if chance.random() < 0.1 else product
        wording = chance.choice(WORDINGS[intent].split("|")).strip()
        opening = chance.choices(["", "hi, ", "hello ", "quick question: "], [17, 1, 1, 1])[0]
        ending = chance.choices(["", "?", " please", " thanks"], [15, 3, 1, 1])[0]
        query = opening + wording.replace("_", said.lower()) + ending
        page = "https://shop.example/products/" + re.sub(r"\W", "-", product.lower())
        url = chance.choices([page, None], [6, 4])[0]
        rows[query] = query, url, chance.randint(1, 9), intent, product
    columns = ["query", "url", "count", "intent", "product"]
    return pl.DataFrame(list(rows.values()), columns, orient="row"), names
