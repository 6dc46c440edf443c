"""A paper's experiments: a new model against four baselines under noise, and its ablation."""

import numpy as np
from numpy.typing import NDArray
from sklearn import cluster, datasets, pipeline, preprocessing

import gramsmith as gs

Array = NDArray[np.float64]


class Balanced:  # A new set: each point's weights sum to about 1.
    def row_bounds(self, i: Array) -> tuple[float, float]:
        return 0.9, 1.1


class NewEdges(gs.Objective):  # A new term: the weight on pairs that the input does not link.
    def coefficient(self, w: Array, i: Array, j: Array) -> Array:
        return np.where((w == 0) & (i != j), 1.0, 0.0)


sets = [gs.PSD(), gs.TraceNormBall(), gs.Nonnegative(), Balanced()]
ours = gs.GraphClustering(objective=gs.Frobenius() + 0.002 * NewEdges(), constraints=sets)
data = {"Iris": datasets.load_iris(), "Wine": datasets.load_wine()}
data["Digits 0-2"] = datasets.load_digits(n_class=3)
data["Moons"] = datasets.make_moons(200, noise=0.08, random_state=0)
scale = preprocessing.StandardScaler()
cut = cluster.SpectralClustering(affinity="nearest_neighbors")
methods = {
    "k-means": pipeline.make_pipeline(scale, cluster.KMeans(n_init=10)),
    "Spectral": pipeline.make_pipeline(scale, cut),
    "CLR": "clr",
    "NLK": "nlk",
    "Ours": ours,
}
noise = gs.FeatureNoise([0, 0.25, 0.5])
result = gs.study(data, methods, trials=10, vary=noise, baseline="k-means", out="comparison")
parts = gs.ablate(ours, data, trials=10, leave_one_out=True, title="Ablation", out="ablation")
print(result, parts, sep="\n\n")  # Each folder has table.tex, summary.tex and figures/*.pdf.
