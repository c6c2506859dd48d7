# Answers one line of R at a time with: CPU seconds, then the line's numeric value.
cpu <- function() sum(proc.time()[1:2])
requests <- file("stdin", "r")
while (length(line <- readLines(requests, 1))) {
  code <- parse(text = line)
  runs <- 0
  start <- cpu()
  # The clock ticks in milliseconds, so a quick call is averaged over repeats.
  while (runs == 0 || cpu() - start < 0.04) {
    value <- eval(code, new.env())
    runs <- runs + 1
  }
  cat("ANSWER", sprintf("%.17g", c((cpu() - start) / runs, as.numeric(value))), "\n")
  flush(stdout())
}
