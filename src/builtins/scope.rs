//! What lgr has from R's packages, and what it says of the things that it lacks.

use crate::diagnostic::{Diagnostic, did_you_mean};

const PACKAGES: &str = "base stats utils graphics grDevices datasets methods tidyverse dplyr tidyr tibble readr readxl \
    purrr stringr forcats lubridate magrittr rlang glue scales ggplot2 ggmosaic gridExtra grid ggpubr ggrepel RColorBrewer patchwork cowplot broom janitor mosaic plyr modelr reshape2 knitr \
    rmarkdown here pROC ROCR caret caTools MASS car lmtest sandwich marginaleffects splines boot pscl aod ResourceSelection AER vcdExtra ISLR ISLR2 \
    mlbench titanic palmerpenguins data.table";

pub fn has_package(name: &str) -> bool {
    PACKAGES.split(' ').any(|package| package == name)
}

/// The warning for `library()` of a package that lgr has nothing from.
pub fn unknown_package(name: &str) -> Diagnostic {
    let help = did_you_mean(name, PACKAGES.split(' '))
        .unwrap_or_else(|| "If the script calls none of its functions, take this line out.".into());
    Diagnostic::warning("unknown-package", format!("lgr has nothing from the package `{name}`.")).help(help)
}

/// Names separated by spaces, and what to say of each.
const ABSENT: &[(&str, &str)] = &[
    (
        "UseMethod NextMethod setClass setGeneric setMethod new setRefClass R6Class",
        "User-defined classes are outside lgr's scope. Use a list and a plain function.",
    ),
    (
        "eval evalq parse bquote match.call sys.call sys.function environment new.env parent.frame globalenv \
         emptyenv as.call call body formals enquo quo eval_tidy",
        "Environments and computing on the language are outside lgr's scope. Build a formula from text with \
         `as.formula()`, and pick a column by name with `table[[name]]`.",
    ),
    ("nlm nlminb mle mle2 maxLik", "Use `optim()` on the negative log-likelihood."),
    ("findCorrelation", "Look at `cor(table)`, or at `vif(model)`."),
    ("ovun.sample SMOTE ROSE", "Balance the classes with `downSample()` or `upSample()`."),
    ("colAUC", "Use `auc(outcomes, scores)`."),
    ("stem", "Use `hist()`."),
    ("complex Re Im Mod Arg Conj", "Complex numbers are outside lgr's scope."),
    (
        "ts arima acf pacf forecast auto.arima decompose stl window as.POSIXct as.POSIXlt strptime",
        "Time series and times of day are outside lgr's scope. `as.Date()` handles days.",
    ),
    (
        "logistic_reg linear_reg set_engine set_mode fit recipe workflow add_model add_recipe prep bake juice \
         tune_grid fit_resamples collect_metrics collect_predictions last_fit",
        "tidymodels is outside lgr's scope. Fit with `glm(y ~ x, data = table, family = binomial)`.",
    ),
    (
        "initial_split training testing",
        "tidymodels is outside lgr's scope. Split rows with `sample()` or `sample.split()`.",
    ),
    (
        "conf_mat roc_auc roc_curve sens spec metrics",
        "tidymodels is outside lgr's scope. Use `confusion()`, `roc()` and `auc()`.",
    ),
    ("vfold_cv", "Fit with `glm()`, and cross-validate with `crossval(model, folds = 10)`."),
    (
        "knn lda qda naiveBayes multinom polr glmnet cv.glmnet lmer glmer lme gam rpart tree randomForest gbm svm \
         nnet neuralnet kmeans hclust prcomp princomp nls glm.nb coxph survfit clogit stan_glm brm regsubsets bestglm vglm",
        "This kind of model is outside lgr's scope, which is `glm()` and `lm()`.",
    ),
    ("lrm LogisticRegression logit_model Logit", "Use `glm(y ~ x, data = table, family = binomial)`."),
    ("logistf brglm bayesglm", "For finite estimates under separation, use `glm(..., method = \"firth\")`."),
    (
        "kable_styling kbl kable_classic gt flextable stargazer xtable tab_model tbl_regression tbl_summary modelsummary \
         datatable pander huxreg htmlreg screenreg",
        "Table styling is outside lgr's scope. `kable(table)` prints a plain table, and `tidy(model)` gives a model's.",
    ),
    (
        "plot_ly ggplotly leaflet shinyApp locator identify manipulate",
        "Interactive graphics are outside lgr's scope. Use `ggplot()` or `plot()`.",
    ),
    (
        "system system2 shell unlink file.remove file.rename download.file",
        "No function of lgr starts a process or deletes a file. `load()` reads a file or a URL.",
    ),
    ("smooth.spline ksmooth", "For a smooth curve, use `lines(lowess(x, y))` or `geom_smooth()`."),
    (
        "jpeg tiff bmp postscript dev.copy dev.print",
        "lgr writes pictures with `ggsave()`, `png()`, `svg()` and `pdf()`.",
    ),
    (
        "coord_polar geom_dotplot geom_hex geom_bin2d geom_density_2d geom_contour geom_density_ridges stat_ellipse sec_axis dup_axis",
        "lgr has points, lines, bars, boxes, violins, densities and tiles on straight axes. `pie()` draws a pie.",
    ),
    ("ggpairs scatterplotMatrix pairs.panels splom", "`pairs(table)` draws each pair of columns."),
    (
        "corrplot ggcorrplot ggcorr heatmap image",
        "Draw a matrix with `ggplot(as.data.frame(as.table(m)), aes(Var1, Var2, fill = Freq)) + geom_tile()`.",
    ),
    (
        "visreg ggpredict ggeffect allEffects effect_plot plot_predictions termplot",
        "`plot_model(model, x)` draws the fitted probability against a predictor.",
    ),
    ("file.choose readline menu", "A script cannot ask for input. Write the value, or the file's name, in the script."),
    ("slopes comparisons marginal_effects logitmfx", "`margins(model)` gives the average effects on the probability."),
    (
        "aov TukeyHSD oneway.test",
        "Use `anova(lm(y ~ group, data = table))`, and `summary()` of that model to compare the groups.",
    ),
    (
        "PseudoR2 NagelkerkeR2 r2_nagelkerke r2_mcfadden nagelkerke",
        "`pR2(model)` gives McFadden's, Cox and Snell's and Nagelkerke's measures.",
    ),
    (
        "oddsratio riskratio epi.2by2 logistic.display or_glm",
        "Use `odds_ratios(model)`, or `fisher.test(table)` for a two-by-two table.",
    ),
    ("logitgof hosmerlem performance_hosmer HosmerLemeshowTest", "Use `hoslem.test(model$y, fitted(model))`."),
    ("dropterm addterm", "Use `drop1()` or `add1()`."),
    ("rcs", "For a natural cubic spline, use `ns(x, df = 3)`."),
    ("stdres studres", "Use `rstandard()` or `rstudent()`."),
    (
        "emmeans predictions datagrid",
        "Use `predict(model, newdata, type = \"response\")`, `margins(model)` or `plot_model(model)`.",
    ),
    ("influencePlot", "Use `rstudent()`, `hatvalues()` and `cooks.distance()`, or `augment()` for all of them."),
    ("invlogit expit sigmoid ilogit", "Use `logistic(x)`."),
    ("skim describe", "Use `summary()` or `glimpse()`."),
    ("CrossTable crosstab value_counts", "Use `table()` or `tabyl()`."),
    ("confusion_matrix confusionmatrix misClassError", "Use `confusion(actual, predicted)`."),
    ("true True", "R writes it in capitals: `TRUE`."),
    ("false False", "R writes it in capitals: `FALSE`."),
    ("na Na nan NAN", "A missing value is written `NA`."),
    ("null Null None none nil", "R writes `NULL` for nothing, and `NA` for a missing value."),
    ("len size", "Use `length(x)`, or `nrow(table)` for rows."),
    ("ln", "`log(x)` is the natural logarithm."),
    ("avg average AVERAGE", "Use `mean(x)`."),
    ("std stdev STDEV", "Use `sd(x)`."),
    ("pow power", "Write a power with `^`, as in `x^2`."),
    ("e", "Write `exp(1)` for e, and `exp(x)` for e to the power x."),
    ("int float", "Use `as.integer(x)` or `as.numeric(x)`."),
    ("type dtype", "Use `class(x)`."),
    ("shape", "Use `dim(table)`."),
    ("println printf disp display echo puts", "Use `print(x)`, or `cat()` for a line of text."),
    ("isna isnan isnull", "Use `is.na(x)`."),
    ("reshape dcast acast cast", "Reshape with `pivot_longer()` and `pivot_wider()`."),
    (
        "data.table setDT as.data.table setnames",
        "lgr has data frames and tibbles, but not data.table's own syntax. Use dplyr's verbs.",
    ),
    (
        "dummy_cols dummyVars dummy.data.frame get_dummies",
        "`glm()` makes indicator columns of a factor by itself. To see them, use `model.matrix(~ x, data)`.",
    ),
    ("ddply summaryBy describeBy describe.by", "Use `group_by()` with `summarise()`, or `aggregate()`."),
    (
        "summarise_each summarize_each mutate_each",
        "dplyr has dropped it. Use `across()` inside `summarise()` or `mutate()`.",
    ),
    ("groupby group.by sort_values", "Use `group_by()` to group rows, and `arrange()` to sort them."),
    ("fillna", "Use `replace_na(x, value)`."),
    ("dropna", "Use `drop_na(table)` or `na.omit(table)`."),
    ("DataFrame dataframe", "Use `data.frame()`."),
    ("exit", "Leave with `q()` or Ctrl-D."),
];

pub fn absence(name: &str) -> Option<String> {
    ABSENT.iter().find(|(names, _)| names.split(' ').any(|absent| absent == name)).map(|(_, reason)| (*reason).into())
}
