"""The figures published by Xie, Gao, Ding and Hao (2018), to print beside ours."""

# Accuracy, precision, recall and F1.
TABLE_1 = {
    "SWs": (0.855, 0.932, 0.826, 0.864),
    "C": (0.888, 0.934, 0.887, 0.904),
    "C + SWs": (0.910, 0.945, 0.900, 0.918),
    "C + nK-POS": (0.901, 0.936, 0.893, 0.911),
    "SWs + nK-POS": (0.870, 0.932, 0.846, 0.878),
    "C + SWs + nK-POS": (0.904, 0.939, 0.895, 0.913),
    "SWs + TWs + STs": (0.901, 0.942, 0.877, 0.901),
    "C + TWs + STs": (0.907, 0.946, 0.904, 0.920),
    "C + SWs + TWs + STs": (0.930, 0.961, 0.917, 0.936),
    "SWs + nK-POS + TWs + STs": (0.897, 0.937, 0.880, 0.902),
    "C + nK-POS + TWs + STs": (0.936, 0.962, 0.932, 0.945),
    "C + SWs + nK-POS + TWs + STs": (0.931, 0.958, 0.921, 0.937),
    "SWs + POS + TWs + STs": (0.892, 0.931, 0.865, 0.890),
    "C + POS + TWs + STs": (0.919, 0.956, 0.903, 0.926),
    "C + SWs + POS + TWs + STs": (0.918, 0.955, 0.895, 0.919),
}
# The text gives this one point of the curve, and no value of Figure 2.
FIGURE_3 = {600: 0.854}
# Precision, recall and F1.
TABLE_2 = {
    "app": (0.857, 0.667, 0.750),
    "bus": (1.000, 1.000, 1.000),
    "calc": (1.000, 1.000, 1.000),
    "chat": (0.847, 0.980, 0.909),
    "cinemas": (0.778, 0.875, 0.824),
    "contacts": (1.000, 1.000, 1.000),
    "cookbook": (0.978, 0.989, 0.983),
    "datetime": (1.000, 0.833, 0.909),
    "email": (1.000, 1.000, 1.000),
    "epg": (0.967, 0.806, 0.879),
    "flight": (1.000, 0.952, 0.976),
    "health": (1.000, 0.944, 0.971),
    "lottery": (1.000, 1.000, 1.000),
    "map": (0.917, 0.957, 0.936),
    "match": (1.000, 1.000, 1.000),
    "message": (1.000, 1.000, 1.000),
    "music": (0.905, 0.864, 0.884),
    "news": (1.000, 1.000, 1.000),
    "novel": (1.000, 0.875, 0.933),
    "poetry": (1.000, 0.882, 0.938),
    "radio": (1.000, 0.875, 0.933),
    "riddle": (1.000, 1.000, 1.000),
    "schedule": (1.000, 0.900, 0.947),
    "stock": (1.000, 0.875, 0.933),
    "telephone": (0.952, 0.952, 0.952),
    "train": (1.000, 1.000, 1.000),
    "translation": (1.000, 1.000, 1.000),
    "tvchannel": (0.885, 0.958, 0.920),
    "video": (0.750, 0.934, 0.832),
    "weather": (1.000, 1.000, 1.000),
    "website": (1.000, 0.778, 0.875),
}
TABLE_3 = {
    "LSTM + domain dictionary": 0.941,
    "CNN + ensemble learning": 0.929,
    "CNN + rules": 0.926,
    "Lib-SVM + 1-4-grams": 0.912,
    "CNN + domain dictionary": 0.899,
    "LR + CKTS (the paper)": 0.945,
}
