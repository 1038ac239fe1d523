"""The table in the browser. docs/serving.md describes it; `running.Server` is where it starts.

Worker processes import this package too, so it imports nothing by itself.
"""
