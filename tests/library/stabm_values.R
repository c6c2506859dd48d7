# Rscript tests/library/stabm_values.R > tests/library/stabm_values.tsv    (stabm 1.2.2)
library(stabm)
set.seed(1)
p <- 12
cat("sets\tjaccard\tdice\tlustgarten\tsomol\tnogueira\tzucknick\n")
for (case in 1:12) {
  sets <- replicate(sample(2:6, 1), sample(p, sample(1:9, 1), prob = (p:1)^2), simplify = FALSE)
  values <- c(
    stabilityJaccard(sets), stabilityDice(sets), stabilityLustgarten(sets, p), stabilitySomol(sets, p),
    stabilityNogueira(sets, p), stabilityZucknick(sets, sim.mat = 0.96^abs(outer(1:p, 1:p, "-")))
  )
  listed <- paste(sapply(sets, function(set) paste(set - 1, collapse = ",")), collapse = " ")
  cat(paste(c(listed, sprintf("%.15g", values)), collapse = "\t"), "\n", sep = "")
}
