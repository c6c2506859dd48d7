seed: 0
datasets:
  golub: {catalog: golub}
  medulloblastoma: {catalog: medulloblastoma}
methods:
  f_test: {}
  random: {}
  all: {}
classifiers: [logistic, svm, nb, knn]
sizes: [5, 10, 20, 50]
splits: {scheme: holdout, repeats: 10}
noise: {fraction: 0.1, repeats: 10}
stability: [intersection, kuncheva, nogueira]
compute: {}
protocols: [held_out]
runs: 1
comparison: {}
signature: {}
evaluation: {}
exclude: []
skip_failed: false
