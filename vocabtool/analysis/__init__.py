"""Looking at a corpus.

thresholds       what each budget and threshold would keep, as `budgets` and `curve` count it,
                 and what that costs a classifier, as `accuracy` finds it
thresholds_page  the slider and the sample texts
cluster          KMeans over a range of k: `samples` reads the input, `kmeans` clusters it, `labels`
                 judges the clusters, and `cluster_report` is the summary
cluster_page     the plots
page             one self-contained HTML file, from the style and scripts in `assets/`

Only `accuracy`, `kmeans`, `labels` and `cluster_page` need scikit-learn.
"""
