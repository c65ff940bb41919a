"""Fits boosted trees to the rows in a folder that fit.ts has written, and writes them there as JSON."""
import json
import sys
from pathlib import Path

import lightgbm
import numpy

folder = Path(sys.argv[1])
job = json.loads((folder / "job.json").read_text())
if lightgbm.__version__ != job["version"]:
    sys.exit(f"The weights are made with LightGBM {job['version']}, but this is {lightgbm.__version__}")

labels, weights, rows = (numpy.fromfile(folder / name, numpy.float32) for name in ("labels", "weights", "rows"))
data = lightgbm.Dataset(rows.reshape(len(labels), -1), labels, weight=weights)
trees = lightgbm.train(job["parameters"], data).dump_model()["tree_info"]
(folder / "trees.json").write_text(json.dumps([tree["tree_structure"] for tree in trees]))
