/** The paths on a node that several pieces share. Gardener's agent, executor and webhooks know them by heart. */

export const AGENT_DIR = "/var/lib/gardener-node-agent";
export const AGENT_BINARY = "/opt/bin/gardener-node-agent";
export const AGENT_CA = `${AGENT_DIR}/cluster-ca.crt`;
export const AGENT_TOKEN = `${AGENT_DIR}/credentials/token`;
export const DOWNLOADER_DIR = "/var/lib/cloud-config-downloader";
export const DOWNLOADER_SERVER = `${DOWNLOADER_DIR}/credentials/server`;

export const KUBELET_DIR = "/var/lib/kubelet";
export const KUBELET_CA = `${KUBELET_DIR}/ca.crt`;
export const KUBELET_CONFIG = `${KUBELET_DIR}/config/kubelet`;
export const KUBELET_KUBECONFIG = `${KUBELET_DIR}/kubeconfig-real`;
/** Written by the executor script that the downloader fetches. Takes `kubelet` or `kubectl`. */
export const COPY_BINARY = `${KUBELET_DIR}/copy-kubernetes-binary.sh`;

export const LOCAL_CA_DIR = "/var/lib/ca-certificates-local";
export const ROOT_CERTIFICATES = `${LOCAL_CA_DIR}/ROOTcerts.crt`;
export const SUSE_CA_DIR = "/etc/pki/trust/anchors";
