"""Looking at a corpus.

thresholds   what each threshold would keep; `thresholds_page` adds the slider and the sample texts
cluster      KMeans over a range of k; `samples` reads its input, `labels` judges it, `cluster_page` draws it
page         one self-contained HTML file, from the style and scripts in `assets/`
"""
