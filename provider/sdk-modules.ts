import { createRequire } from "node:module";

// The SDK's generated code refuses objects of any copy of these packages but its own, and a project may hold several.
const fromSdk = createRequire(require.resolve("@pulumi/pulumi"));

export const grpc: typeof import("@grpc/grpc-js") = fromSdk("@grpc/grpc-js");
export const { Any }: typeof import("google-protobuf/google/protobuf/any_pb") = fromSdk(
  "google-protobuf/google/protobuf/any_pb",
);
export const { Empty }: typeof import("google-protobuf/google/protobuf/empty_pb") = fromSdk(
  "google-protobuf/google/protobuf/empty_pb",
);
export const { Struct }: typeof import("google-protobuf/google/protobuf/struct_pb") = fromSdk(
  "google-protobuf/google/protobuf/struct_pb",
);
export type Struct = InstanceType<typeof Struct>;
