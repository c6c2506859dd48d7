"""The names that a config may choose from, kept apart from the heavy code behind them."""

WEKA_CLASSIFIERS = ("j48", "jrip", "part")
CLASSIFIERS = ("logistic", "svm", "nb", "knn", "rf", "tree", *WEKA_CLASSIFIERS)
MEASURES = (
    "intersection",
    "kuncheva",
    "nogueira",
    "jaccard",
    "dice",
    "lustgarten",
    "somol",
    "zucknick",
    "spearman",
    "canberra",
)
