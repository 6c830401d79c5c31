# Fitting, inference and classification. It runs in R too, where lgr's own verbs are defined below in R's terms.
library(pROC)
library(caret)
time <- function(name, code) cat(name, system.time(code)[["elapsed"]], "\n")

if (!exists("crossval")) {
  crossval <- function(model, folds) {
    fold <- sample(rep_len(seq_len(folds), nrow(model$data)))
    p <- numeric(length(fold))
    for (k in seq_len(folds)) {
      rest <- glm(formula(model), family = binomial, data = model$data[fold != k, ])
      p[fold == k] <- predict(rest, model$data[fold == k, ], type = "response")
    }
    list(table(model$y, p >= 0.5), auc(model$y, p, quiet = TRUE))
  }
  margins <- marginaleffects::avg_slopes
}

people <- function(rows) {
  set.seed(1)
  table <- data.frame(
    age = runif(rows, 18, 80), income = exp(rnorm(rows)), score = rnorm(rows), noise = rnorm(rows),
    region = factor(sample(letters[1:6], rows, replace = TRUE)), member = runif(rows) < 0.3
  )
  table$y <- rbinom(rows, 1, plogis(-1 + 0.02 * table$age + 0.5 * table$score - table$member + (table$region == "b")))
  table
}

for (rows in c(1000, 100000)) {
  table <- people(rows)
  repeats <- if (rows == 1000) 10 else 1
  timed <- function(name, work) time(paste0(name, "_", format(rows, scientific = FALSE)), for (i in seq_len(repeats)) work())
  model <- glm(y ~ age + income + score + noise + region + member, data = table, family = binomial)
  timed("glm", function() summary(glm(y ~ ., data = table, family = binomial))$coefficients)
  timed("probit", function() glm(y ~ ., data = table, family = binomial(link = "probit")))
  timed("interactions", function() glm(y ~ region * (age + member), data = table, family = binomial))
  timed("lm", function() summary(lm(score ~ ., data = table))$coefficients)
  timed("predict_se", function() predict(model, table, se.fit = TRUE))
  timed("influence", function() cooks.distance(model))
  timed("confint", function() suppressMessages(confint(model)))
  timed("anova", function() anova(model))
  timed("drop1", function() drop1(model))
  timed("step", function() step(model, trace = 0))
  timed("crossval", function() crossval(model, folds = 10))
  timed("margins", function() margins(model))
  timed("robust", function() sandwich::vcovHC(model))
  timed("clustered", function() sandwich::vcovCL(model, cluster = ~ region))
  timed("splines", function() glm(y ~ splines::ns(age, 4), data = table, family = binomial))
  timed("train", function() train(factor(y) ~ ., data = table, method = "glm", trControl = trainControl("cv")))
}

outcome <- rbinom(1e6, 1, 0.3)
score <- rnorm(1e6, outcome)
time("roc_1000000", curve <- roc(outcome, score, quiet = TRUE))
time("ci_auc_1000000", ci.auc(curve))
time("coords_1000000", coords(curve, "best"))
