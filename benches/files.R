# Writing and reading tables.
suppressMessages(library(readr))
time <- function(name, work) cat(name, system.time(work)[["elapsed"]], "\n")
set.seed(1)
n <- 3e5
d <- data.frame(id = 1:n, x = rnorm(n), y = round(runif(n), 3), group = sample(letters, n, TRUE), name = paste0("p", sample(n)))

time("write.csv", write.csv(d, "d.csv", row.names = FALSE))
time("write_csv", write_csv(d, "d.csv"))
time("read.csv", read.csv("d.csv"))
time("read_csv", read_csv("d.csv", show_col_types = FALSE))
time("write-gzip", write_csv(d, "d.csv.gz"))
time("read-gzip", read_csv("d.csv.gz", show_col_types = FALSE))
time("readLines", readLines("d.csv"))
time("saveRDS", saveRDS(d, "d.rds"))
time("readRDS", readRDS("d.rds"))
time("read_excel", readxl::read_excel("large.xlsx"))
write.csv(d[1:100, ], "small.csv")
time("read-small", for (i in 1:200) read.csv("small.csv"))
