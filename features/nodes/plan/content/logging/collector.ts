import { singleKubeconfig } from "../../../../../objects/single-kubeconfig";
import { unitText, yamlText } from "../formats";
import type { Node } from "../node";
import type { OscUnit } from "../osc-spec";
import { encodedFile, imageFile, NOTHING, type Piece, pathsOf, plainFile } from "../piece";
import { COLLECTOR_DIR, collectorConfig } from "./collector-config";
import { shipperUnitText } from "./shipper-unit";

const NAME = "opentelemetry-collector";
const BINARY = `/opt/bin/${NAME}`;
const CONFIG = `${COLLECTOR_DIR}/config/config`;
const CA = `${COLLECTOR_DIR}/ca.crt`;
const KUBECONFIG = `${COLLECTOR_DIR}/kubeconfig`;

export function collector(node: Node): Piece {
  const { layout, logHost } = node;
  if (!logHost) return NOTHING;
  const metricsPort = layout.has("collectorHighMetricsPort") ? 18888 : 8888;
  const files = [
    encodedFile(CONFIG, 0o400, yamlText(collectorConfig(logHost, metricsPort))),
    encodedFile(CA, 0o400, node.caBundle),
    imageFile(BINARY, 0o700, node.image("openTelemetryCollector"), "/bin/otelcol"),
    plainFile(KUBECONFIG, 0o600, yamlText(kubeconfig(node.apiServerUrl))),
  ];
  const content = shipperUnitText(NAME, [
    `Environment=KUBECONFIG=${KUBECONFIG} GOMEMLIMIT=1600MiB`,
    `ExecStart=${BINARY} --config=${CONFIG}`,
  ]);
  const unit: OscUnit = { name: `${NAME}.service`, command: "start", enable: true, content, filePaths: pathsOf(files) };
  return { units: [unit, ...(layout.has("collectorHealthCheck") ? healthCheck(metricsPort) : [])], files };
}

function kubeconfig(server: string): object {
  return singleKubeconfig(
    "shoot",
    { server, "certificate-authority": CA },
    { tokenFile: `${COLLECTOR_DIR}/auth-token` },
  );
}

/** A collector that is stuck stops serving its metrics. */
function healthCheck(metricsPort: number): OscUnit[] {
  const probe = `curl -fsS --max-time 15 -o /dev/null http://127.0.0.1:${metricsPort}/metrics`;
  const service = unitText({
    Unit: [
      "Description=Restart the log shipper when it is stuck",
      `Requisite=${NAME}.service`,
      `After=${NAME}.service`,
    ],
    Service: ["Type=oneshot", `ExecStart=/bin/sh -c '${probe} || systemctl --no-block restart ${NAME}.service'`],
  });
  const timer = unitText({
    Unit: ["Description=Schedule the check of the log shipper"],
    Timer: ["OnBootSec=15min", "OnUnitActiveSec=5min"],
    Install: ["WantedBy=timers.target"],
  });
  return [
    { name: `${NAME}-healthcheck.service`, command: "start", enable: false, content: service },
    { name: `${NAME}-healthcheck.timer`, command: "start", enable: true, content: timer },
  ];
}
