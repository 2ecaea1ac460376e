"""Trains the icon model on what samples.ts drew: python train.py FOLDER MODEL.onnx [STEPS]"""

import json
import sys
import time

import numpy as np
import onnx
import torch
import torch.nn.functional as F
from torch import nn

folder, target = sys.argv[1:3]
STEPS = int(sys.argv[3]) if len(sys.argv) > 3 else 6000
BATCH = 128
# The share of each batch that has none of the meanings.
OTHER_SHARE = 0.3
MIRROR_PAIRS = [("Back", "Forward"), ("Undo", "Redo"), ("Align left", "Align right"), ("Next track", "Previous track")]
NEVER_MIRRORED = ["Help", "Bold", "Italic", "Confirm", "Play", "Refresh", "History", "List", "Open in new window", "Send"]

torch.set_num_threads(1)
torch.manual_seed(1)
torch.set_flush_denormal(True)
index = json.load(open(f"{folder}/labels.json"))
meanings, edge, sizes, rows = index["meanings"], index["edge"], index["sizes"], index["rows"]
other = len(meanings)
glyphs = torch.from_numpy(np.fromfile(f"{folder}/glyphs.bin", np.uint8)).view(-1, sizes, 1, edge, edge)
labels = torch.tensor([row["label"] for row in rows])
training = torch.tensor([row["use"] == "train" for row in rows])

counts = torch.bincount(labels[training], minlength=other + 1).float()
weights = counts[labels] ** -0.5 * training * (labels != other)
weights = weights / weights.sum() * (1 - OTHER_SHARE) + (training & (labels == other)) / counts[other] * OTHER_SHARE
mirrored = torch.arange(other + 1)
for left, right in MIRROR_PAIRS:
    mirrored[meanings.index(left)], mirrored[meanings.index(right)] = meanings.index(right), meanings.index(left)
mirrored[[meanings.index(name) for name in NEVER_MIRRORED]] = -1


def spread(width, *shape):
    return (torch.rand(BATCH, *shape) * 2 - 1) * width


def batch():
    chosen = torch.multinomial(weights, BATCH, replacement=True)
    x, y = glyphs[chosen, torch.randint(sizes, (BATCH,))].float() / 255, labels[chosen]
    flip = (torch.rand(BATCH) < 0.35) & (mirrored[y] >= 0)
    warp = torch.eye(2, 3) + spread(1, 2, 3) * torch.tensor([[0.13, 0.04, 0.05], [0.04, 0.13, 0.05]])
    warp[flip, 0] *= -1
    grid = F.affine_grid(warp, x.shape, align_corners=False)
    # A smooth distortion stands in for another designer's proportions.
    bend = F.interpolate(spread(0.09, 2, 4, 4), size=edge, mode="bilinear", align_corners=True)
    x = F.grid_sample(x, grid + bend.permute(0, 2, 3, 1), align_corners=False)
    x = (x + 1e-4) ** spread(0.6, 1, 1, 1).exp()
    x = x * (1 + spread(0.25, 1, 1, 1) * grid[..., 1].unsqueeze(1))
    x = x / x.amax((1, 2, 3), keepdim=True)
    return x.contiguous(memory_format=torch.channels_last), torch.where(flip, mirrored[y], y)


def layer(given, made, stride=1, kernel=3):
    return [nn.Conv2d(given, made, kernel, stride, 1, bias=False), nn.BatchNorm2d(made), nn.ReLU(inplace=True)]


net = nn.Sequential(
    *layer(1, 32, 2, 4), *layer(32, 40), nn.MaxPool2d(2),
    *layer(40, 72), *layer(72, 72), nn.MaxPool2d(2),
    *layer(72, 128), nn.Flatten(), nn.Dropout(0.15),
    nn.Linear(128 * 9, 224, bias=False), nn.BatchNorm1d(224), nn.ReLU(), nn.Dropout(0.15), nn.Linear(224, other + 1),
).to(memory_format=torch.channels_last)
optimiser = torch.optim.AdamW(net.parameters(), weight_decay=0.08, fused=True)
schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, 5e-3, total_steps=STEPS, pct_start=0.12, anneal_strategy="linear")


def export():
    whole = nn.Sequential(net, nn.Softmax(1)).eval()
    with torch.no_grad():
        guessed, truth = whole(glyphs[~training, 2].float() / 255).argmax(1), labels[~training]
    right = (guessed == truth).float()
    print(f"validation: {right[truth != other].mean():.3f} of meanings, {right[truth == other].mean():.3f} of others")
    torch.onnx.export(
        whole, torch.zeros(1, 1, edge, edge), target, dynamo=False, opset_version=17,
        input_names=["glyphs"], output_names=["odds"], dynamic_axes={"glyphs": {0: "count"}, "odds": {0: "count"}},
    )
    onnx.checker.check_model(target)
    json.dump({"version": 1, "meanings": meanings}, open(target.replace(".onnx", ".json"), "w"))
    net.train()


for step in range(1, STEPS + 1):
    x, y = batch()
    loss = F.cross_entropy(net(x), y, label_smoothing=0.03)
    optimiser.zero_grad()
    loss.backward()
    optimiser.step()
    schedule.step()
    if step in (20, 60) or step % 250 == 0:
        print(f"step {step}: loss {loss.item():.3f} after {time.process_time():.1f} s", flush=True)
    if step % 1000 == 250 or step == STEPS:
        export()
