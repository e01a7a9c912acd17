"""Usage: job-shop.py CSV NODE. Imports a job shop's log, and checks AQL's answers against the file."""
import csv
import json
import subprocess
import sys

log, node = sys.argv[1:]

EACH_ORDER = """FROM 'order'
LET id := _['Case ID']
LET first := FROM `order:{id}` LIMIT 1 SELECT (KEY(_))[0][0] END
FILTER first[0] = (KEY(_))[0][0]
"""
LATEST = EACH_ORDER + "SELECT [id, ...FROM `order:{id}` AGGREGATE LAST(_.Activity) END]"
NEVER_PACKED = EACH_ORDER + """LET packed := FROM `order:{id}` FILTER _.Activity = 'Packing' END
FILTER !IsDefined(packed[0])
SELECT id"""


def tidepool(*arguments):
    return subprocess.run(["./tidepool", *arguments, "--node", node], check=True, stdout=subprocess.PIPE).stdout


def ask(query):
    return [json.loads(line) for line in tidepool("query", query, "--payloads").splitlines()]


with open(log, newline="") as file:
    rows = sorted(csv.DictReader(file), key=lambda row: row["Complete Timestamp"])
latest = {row["Case ID"]: row["Activity"].strip() for row in rows}
never_packed = latest.keys() - {row["Case ID"] for row in rows if row["Activity"] == "Packing"}

tidepool("import", log, "--id", "order:{Case ID}", "--time", "Complete Timestamp", "--sort-by-time")
if dict(ask(LATEST)) != latest:
    sys.exit("The latest activities differ from the file's.")
if sorted(ask(NEVER_PACKED)) != sorted(never_packed):
    sys.exit("The orders that were never packed differ from the file's.")
print(f"Job shop: the latest activity of {len(latest)} orders, and the {len(never_packed)} never packed, are right.")
