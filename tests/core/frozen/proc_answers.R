# Freezes pROC's answers. From the project's root: Rscript tests/core/frozen/proc_answers.R
suppressMessages(library(pROC))
here <- "tests/core/frozen"

set.seed(7)
label <- rep(0:1, c(70, 50))
shared <- rnorm(120)
rated <- function(shift, top) pmin(pmax(round(shift * label + shared + rnorm(120)), 0), top)
kind <- sample(c("x", "y", "z"), 120, replace = TRUE, prob = c(0.6, 0.3, 0.1))
votes <- function(class) rbinom(120, 3, ifelse(kind == class, 0.6, 0.35)) / 4
tied <- data.frame(
  label, five = rated(2, 4), three = rated(1, 2), two = rated(1, 1), reversed = rated(-1, 3),
  kind, x = votes("x"), y = votes("y"), z = votes("z")
)
write.csv(tied, file.path(here, "tied.csv"), row.names = FALSE, quote = FALSE)

two_classes <- function(file, label, positive, scores, lower = character()) {
  data <- read.csv(file)
  for (name in lower) data[[name]] <- -data[[name]]  # the paired test wants one direction
  curve <- function(name, rows) {
    roc(data[rows, label] == positive, data[rows, name], levels = c(FALSE, TRUE), direction = "<")
  }
  model <- function(name) {
    one <- curve(name, !is.na(data[[name]]))
    partial <- function(fpr, correct) {
      as.numeric(auc(one, partial.auc = c(1, 1 - fpr), partial.auc.correct = correct,
                     allow.invalid.partial.auc.correct = TRUE))
    }
    interval <- ci.auc(one, method = "delong")
    list(
      name = name, auc = as.numeric(auc(one)), se = sqrt(var(one, method = "delong")),
      low = interval[1], high = interval[3],
      partial = lapply(c(0.05, 0.29, 0.7), function(fpr) {
        list(max_fpr = fpr, raw = partial(fpr, FALSE), standardised = partial(fpr, TRUE))
      })
    )
  }
  pair <- function(names) {
    rows <- complete.cases(data[names])
    test <- roc.test(curve(names[1], rows), curve(names[2], rows), method = "delong", paired = TRUE)
    list(a = names[1], b = names[2], z = unname(test$statistic), p = test$p.value,
         low = test$conf.int[1], high = test$conf.int[2])
  }
  pairs <- if (length(scores) > 1) combn(scores, 2, pair, simplify = FALSE) else list()
  adjusted <- p.adjust(vapply(pairs, function(test) test$p, 0), "holm")
  for (i in seq_along(pairs)) pairs[[i]]$p_adjusted <- adjusted[i]
  list(file = file, label = label, positive = positive, lower = I(lower),
       models = lapply(scores, model), pairs = pairs)
}

several_classes <- function(file, label, classes, columns) {
  data <- read.csv(file)
  scores <- setNames(data[columns], classes)
  # For a matrix of scores, ">" says that a class scores higher in its own column.
  found <- multiclass.roc(factor(data[[label]]), as.matrix(scores), direction = ">")
  list(file = file, label = label, columns = columns, hand_till = as.numeric(found$auc))
}

species <- c("setosa", "versicolor", "virginica")
answers <- list(
  pROC = as.character(packageVersion("pROC")),
  two_classes = list(
    two_classes("datasets/breast_cancer_scores.csv", "diagnosis", "malignant",
                c("logistic_regression", "random_forest", "decision_tree")),
    two_classes("datasets/hanley_mcneil_ratings.csv", "status", "abnormal", "rating"),
    two_classes("datasets/simulated_c1_c2.csv", "label", "1", c("C1", "C2")),
    two_classes("datasets/simulated_markers.csv", "died", "yes",
                c("crp", "albumin", "severity_grade"), lower = "albumin"),
    two_classes("datasets/simulated_sites.csv", "label", "1", c("model_a", "model_b", "model_c")),
    two_classes(file.path(here, "tied.csv"), "label", "1", c("five", "three", "two", "reversed"))
  ),
  several_classes = list(
    several_classes("datasets/iris_scores.csv", "species", species, paste0("prob_", species)),
    several_classes(file.path(here, "tied.csv"), "kind", c("x", "y", "z"), c("x", "y", "z"))
  )
)
jsonlite::write_json(answers, file.path(here, "proc_answers.json"),
                     auto_unbox = TRUE, digits = NA, pretty = TRUE)
