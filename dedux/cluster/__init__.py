"""Work on an existing Dask cluster, with the same results as on one machine."""
