export const nodeContentCodes = {
  "node-label-invalid": "A label's key or value that Kubernetes refuses",
  "node-taint-invalid": "A taint's key, value or effect that Kubernetes refuses",
  "sysctl-invalid": "Not a sysctl's name, or a value that is empty or has several lines",
  "sysctl-conflicts-with-kubelet": "A pool sets one of the six sysctls that the kubelet insists on",
  "ssh-key-invalid": "An SSH public key is not one line of text",
  "ssh-key-missing": "SSH access is on and the seed has no key, so nodes get no user",
  "kubelet-setting-invalid":
    "A number out of range, a bad duration or threshold, or two settings that contradict each other",
  "kubelet-field-unknown":
    "No Gardener version has this kubelet setting: an error if it is close to a known name, and otherwise a warning",
  "kubelet-data-volume-invalid": "`kubeletDataVolumeName` names no data volume, or one without a valid size",
  "kubernetes-version-invalid": "A Kubernetes version lacks its patch number",
  "agent-version-unknown": "The Gardener version lacks its patch number, so it names no release of the node agent",
  "machine-image-missing": "A pool has no image, from Gardener 1.116. Before that the pool is skipped",
  "pool-without-image": "A pool names no image and no CloudProfile gives one, so it gets no OperatingSystemConfig",
  "container-runtime-unsupported": "Anything but containerd, or docker after Kubernetes 1.23 or Gardener 1.87",
  "service-range-invalid": "The shoot's service range is missing or malformed",
  "api-server-url-invalid": "The API server's address is not `https://HOST[:PORT]`",
  "ca-bundle-empty": "A CA bundle in the seed is empty",
  "log-host-unknown": "Node logging is on, but there is no host to send logs to",
  "user-data-too-large": "The provision content alone exceeds the cloud's limit for user data",
  "user-data-near-limit": "It probably does, once the operating system extension has added its own commands",
};
