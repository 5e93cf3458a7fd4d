web: mookao web --host 0.0.0.0
worker: mookao worker
