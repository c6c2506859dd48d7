golub:
  citation: Golub et al. 1999; Brunet et al. 2004
  read: {path: golub.tsv.gz, samples: golub_samples.tsv, label: class, positive: AML, transform: log2}
medulloblastoma:
  citation: Pomeroy et al. 2002; Brunet et al. 2004
  read: {path: medulloblastoma.tsv.gz, samples: medulloblastoma_samples.tsv, label: class, positive: desmoplastic, transform: log2}
