# Targets: chatwarden (the default; every command), triton and triton-gpu.

FROM python:3.12-slim AS wheel
WORKDIR /source
COPY . .
RUN pip wheel --no-deps --wheel-dir /wheel .

FROM nvcr.io/nvidia/tritonserver:26.07-py3 AS triton
ENV ORT_DISABLE_TELEMETRY=1
# Triton's Python backend needs numpy 1.
RUN --mount=from=wheel,source=/wheel,target=/wheel \
    python3 -m pip install --no-cache-dir "$(echo /wheel/*.whl)[gpu,triton]" "numpy<2"
COPY triton_models /models
USER triton-server
CMD ["tritonserver", "--model-repository=/models", "--exit-timeout-secs=5"]

FROM triton AS triton-gpu
USER root
# The two builds are one Python package, so the first has to go. This one is for CUDA 13.
RUN python3 -m pip uninstall --yes onnxruntime \
    && python3 -m pip install --no-cache-dir "onnxruntime-gpu>=1.27" "numpy<2"
USER triton-server
ENV CHATWARDEN_DEVICE=cuda

FROM python:3.12-slim AS chatwarden
RUN --mount=from=wheel,source=/wheel,target=/wheel \
    pip install --no-cache-dir "$(echo /wheel/*.whl)[api,bot,worker]" \
    && useradd --create-home chatwarden
USER chatwarden
WORKDIR /home/chatwarden
ENTRYPOINT ["chatwarden"]
CMD ["--help"]
