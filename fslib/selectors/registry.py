"""Every method by its config name. Entries are import strings, so that one method never loads another."""

from importlib import import_module
from typing import Any, NamedTuple

from fslib.errors import InputError, unknown_name


class Method(NamedTuple):
    location: str  # module:Class, under fslib.selectors
    title: str
    citation: str = ""

    @property
    def module(self) -> str:
        return f"fslib.selectors.{self.location.partition(':')[0]}"

    @property
    def class_name(self) -> str:
        return self.location.partition(":")[2]


FAMILIES: dict[str, dict[str, Method]] = {
    "Fuzzy information": {
        "fjmim": Method("fjmim:FJMIM", "Fuzzy joint mutual information maximization", "Salem et al. 2021"),
    },
    "Information": {
        "mim": Method("information:MIM", "Mutual information maximization", "Lewis 1992"),
        "mifs": Method("information:MIFS", "Mutual information feature selection", "Battiti 1994"),
        "mifs_u": Method("information:MIFSU", "MIFS under uniform information", "Kwak and Choi 2002"),
        "mrmr": Method("information:MRMR", "Minimum redundancy, maximum relevance", "Peng et al. 2005"),
        "nmifs": Method("information:NMIFS", "Normalized MIFS", "Estévez et al. 2009"),
        "jmi": Method("information:JMI", "Joint mutual information", "Yang and Moody 1999"),
        "cmim": Method("information:CMIM", "Conditional mutual information maximization", "Fleuret 2004"),
        "disr": Method("information:DISR", "Double input symmetrical relevance", "Meyer and Bontempi 2006"),
        "jmim": Method("information:JMIM", "Joint mutual information maximization", "Bennasar et al. 2015"),
        "njmim": Method("information:NJMIM", "Normalized JMIM", "Bennasar et al. 2015"),
        "igfs": Method("information:IGFS", "Interaction gain feature selection", "El Akadi et al. 2008"),
        "mifs_nd": Method("information:MIFSND", "MIFS by non-dominated sorting", "Hoque et al. 2014"),
        "jmi3": Method("information:JMI3", "Third-order JMI", "Sechidis et al. 2019"),
        "cmim3": Method("information:CMIM3", "Third-order CMIM", "Sechidis et al. 2019"),
        "migm": Method("information:MIGM", "MIGM, reconstructed from its abstract", "Wang et al. 2019"),
        "wrfs": Method("information:WRFS", "WRFS, reconstructed from its abstract", "Zhang et al. 2018"),
        "qpfs": Method("qpfs:QPFS", "Quadratic programming feature selection", "Rodriguez-Lujan et al. 2010"),
    },
    "Neighbours": {
        "relief": Method("relief:Relief", "Relief", "Kira and Rendell 1992"),
        "relieff": Method("relief:ReliefF", "ReliefF", "Kononenko 1994"),
    },
    "Fuzzy-rough": {
        "pso": Method("pso:PSO", "Particle swarm, random start", "Maini et al. 2019"),
        "pso_ds": Method("pso:PSODS", "Particle swarm, distributed sampled start", "Maini et al. 2019"),
        "ids": Method("ids:IDS", "Intelligent dynamic swarm, random start", "Maini et al. 2019"),
        "ids_ds": Method(
            "ids:IDSDS", "Intelligent dynamic swarm, distributed sampled start", "Maini et al. 2019"
        ),
        "ga": Method("genetic:GA", "Elitist genetic algorithm", "Maini et al. 2019"),
        "quickreduct": Method("quickreduct:QuickReduct", "Fuzzy-rough QuickReduct", "Jensen and Shen 2009"),
        "beam_reduct": Method("beam_reduct:BeamReduct", "Exhaustive or beam search on the swarms' fitness"),
    },
    "Forests and elimination": {
        "rbf_rce": Method("rbf_rce:RBFRCE", "Random Bits Forest cluster elimination", "Huang 2021"),
        "rf": Method("forest:RF", "Random forest permutation importance", "Breiman 2001"),
        "svm_rce": Method("svm_rce:SVMRCE", "SVM recursive cluster elimination", "Yousef et al. 2007"),
        "isvm_rce": Method("svm_rce:ISVMRCE", "Improved SVM-RCE", "Huang 2021"),
        "svm_rfe": Method("svm_rfe:SVMRFE", "SVM recursive feature elimination", "Guyon et al. 2002"),
    },
    "Common practice": {
        "f_test": Method("f_test:FTest", "F-test"),
        "moderated_t": Method("moderated_t:ModeratedT", "Empirical Bayes moderated t or F", "Smyth 2004"),
        "elastic_net": Method(
            "elastic_net:ElasticNet", "Order of entry on the elastic net path", "Zou and Hastie 2005"
        ),
    },
    "Controls": {
        "random": Method("controls:RandomFeatures", "Features drawn by lot"),
        "all": Method("controls:AllFeatures", "Every feature"),
    },
    "Ours": {
        "stable": Method("stable:Stable", "Stable selection"),
    },
}
METHODS: dict[str, Method] = {name: method for family in FAMILIES.values() for name, method in family.items()}


def make_selector(name: str, **parameters: Any) -> Any:
    """The selector with this config name.

    `k`, `random_state` and `n_jobs` may be given to any method; one that has no use for them ignores them.

    >>> make_selector("f_test", k=5, random_state=0)
    FTest(k=5)
    """
    if name not in METHODS:
        raise InputError(unknown_name("method", name, METHODS))
    method = METHODS[name]
    building = import_module("fslib.selectors.building")  # loads NumPy, which planning a study can do without
    return building.build_selector(f"{method.module}:{method.class_name}", parameters)
