import type { handleUnaryCall, ServerErrorResponse, UntypedServiceImplementation } from "@grpc/grpc-js";
import { PluginInfo } from "@pulumi/pulumi/proto/plugin_pb";
import type { IResourceProviderServer } from "@pulumi/pulumi/proto/provider_grpc_pb";
import {
  CheckResponse,
  ConfigureResponse,
  CreateResponse,
  DiffResponse,
  ErrorResourceInitFailed,
  GetSchemaResponse,
  PropertyDiff,
  ReadResponse,
  UpdateResponse,
} from "@pulumi/pulumi/proto/provider_pb";
import { Status } from "@pulumi/pulumi/proto/status_pb";
import { cancellable } from "../cluster/cancellation";
import type { Outputs } from "../features/shared/write/step";
import type { Properties } from "../features/shared/write/wire-values";
import { printableLines } from "../findings/plain-text";
import type { PathChange } from "./changed-paths";
import { Any, Empty, grpc, Struct } from "./sdk-modules";
import { type StepProvider, UnfinishedCreate } from "./step-provider";

/**
 * The engine's provider protocol. The SDK's `provider.main` cannot send a detailed diff, and without one a changed
 * `maxPods` is printed amid every unchanged file of the node. Calls that are left out answer "unimplemented".
 */
export function providerService(
  provider: StepProvider,
  version: string,
  watchCopies: (cluster?: string) => void,
): Partial<IResourceProviderServer> & UntypedServiceImplementation {
  const cancel = new AbortController();
  const unary =
    <Request, Response>(handle: (request: Request) => Promise<Response>): handleUnaryCall<Request, Response> =>
    (call, respond) => {
      cancellable(cancel.signal, () => handle(call.request)).then(
        (response) => respond(null, response),
        (error) => respond(failure(error)),
      );
    };
  return {
    getPluginInfo: unary(async () => new PluginInfo().setVersion(version)),
    getSchema: unary(async () => new GetSchemaResponse().setSchema("{}")),
    configure: unary(async () => {
      watchCopies();
      return new ConfigureResponse().setAcceptsecrets(true);
    }),
    check: unary(async (request) => {
      // A program may declare the operator's components without a garden section.
      if (request.getUrn().includes("shootwright:garden:")) watchCopies(String(plain(request.getNews()).cluster));
      return new CheckResponse().setInputs(request.getNews());
    }),
    diff: unary(async (request) => {
      const [state, olds, news] = [plain(request.getOlds()), plain(request.getOldInputs()), plain(request.getNews())];
      return diffResponse(await provider.diff(request.getUrn(), state, olds, news));
    }),
    create: unary(async (request) => {
      const outputs = await provider.create(request.getUrn(), plain(request.getProperties()));
      return new CreateResponse().setId(resourceId).setProperties(struct(outputs));
    }),
    update: unary(async (request) =>
      new UpdateResponse().setProperties(
        struct(await provider.apply(request.getUrn(), plain(request.getNews()), plain(request.getOlds()))),
      ),
    ),
    // Every diff looks at the cluster, so a refresh has nothing to add.
    read: unary(async (request) => new ReadResponse().setId(request.getId()).setProperties(request.getProperties())),
    delete: unary(async (request) => {
      await provider.delete(request.getUrn(), plain(request.getProperties()));
      return new Empty();
    }),
    cancel: unary(async () => {
      cancel.abort();
      return new Empty();
    }),
  };
}

/** The engine demands an id. A step is known by its URN alone. */
const resourceId = "step";

const diffKinds = { add: PropertyDiff.Kind.ADD, delete: PropertyDiff.Kind.DELETE, update: PropertyDiff.Kind.UPDATE };

function diffResponse(changes: readonly PathChange[] | undefined): DiffResponse {
  const { DIFF_NONE, DIFF_SOME } = DiffResponse.DiffChanges;
  const response = new DiffResponse().setChanges(changes ? DIFF_SOME : DIFF_NONE).setHasdetaileddiff(true);
  for (const { path, kind } of changes ?? []) {
    response.getDetaileddiffMap().set(path, new PropertyDiff().setKind(diffKinds[kind]).setInputdiff(true));
  }
  return response;
}

function failure(error: unknown): Partial<ServerErrorResponse> {
  const details = printableLines(error instanceof Error ? error.message : String(error));
  const metadata = new grpc.Metadata();
  if (error instanceof UnfinishedCreate) {
    const state = new ErrorResourceInitFailed().setId(resourceId).setProperties(struct(error.outputs));
    const packed = new Any();
    packed.pack(state.setReasonsList([details]).serializeBinary(), "pulumirpc.ErrorResourceInitFailed");
    const answer = new Status().setCode(grpc.status.UNKNOWN).setMessage(details).setDetailsList([packed]);
    metadata.add("grpc-status-details-bin", Buffer.from(answer.serializeBinary()));
  }
  return { code: grpc.status.UNKNOWN, details, metadata };
}

function plain(properties: Struct | undefined): Properties {
  return properties?.toJavaScript() ?? {};
}

/** By way of JSON, since the wire format has no `undefined`. */
function struct(outputs: Outputs): Struct {
  return Struct.fromJavaScript(JSON.parse(JSON.stringify(outputs)));
}
