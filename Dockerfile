FROM python:3.11.13-slim-bookworm

COPY pyproject.toml constraints.txt README.md LICENSE /source/
COPY app /source/app
COPY core /source/core
COPY datasets /source/datasets
RUN pip install --no-cache-dir --constraint /source/constraints.txt /source \
    && rm -r /source \
    && useradd --create-home --uid 1000 polyplay

USER polyplay
EXPOSE 5006
# Under --prefix /course, set HEALTH_PATH=/course/health.
ENV HEALTH_PATH=/health
HEALTHCHECK --start-period=30s CMD ["python", "-c", "import os, urllib.request as web; web.urlopen('http://127.0.0.1:5006' + os.environ['HEALTH_PATH'])"]
CMD ["polyplay", "serve", "--address", "0.0.0.0", "--no-browser"]
