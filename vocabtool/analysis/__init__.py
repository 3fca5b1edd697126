"""Looking at a corpus.

thresholds       what each threshold would keep; `curve` counts it
thresholds_page  the slider and the sample texts
cluster          KMeans over a range of k: `samples` reads the input, `kmeans` clusters it, `labels`
                 judges the clusters, and `cluster_report` is the summary
cluster_page     the plots
page             one self-contained HTML file, from the style and scripts in `assets/`

Only `kmeans`, `labels` and `cluster_page` need scikit-learn.
"""
