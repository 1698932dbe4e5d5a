/** The protocol's rules for what may be sent before `initialize` and after `shutdown`. */
import {
  ErrorCodes,
  ExitNotification,
  InitializeRequest,
  Message,
  ShutdownRequest,
  type MessageStrategy,
  type MessageWriter,
  type ResponseMessage,
} from "vscode-languageserver/node";

type Phase = "starting" | "running" | "ended";

function refusalOf(phase: Phase, method: string): ResponseMessage["error"] {
  const initializes = method === InitializeRequest.method;
  if (phase === "starting" && !initializes)
    return { code: ErrorCodes.ServerNotInitialized, message: "the server has not been initialized" };
  if (phase === "running" && initializes)
    return { code: ErrorCodes.InvalidRequest, message: "the server has been initialized already" };
  if (phase === "ended") return { code: ErrorCodes.InvalidRequest, message: "the server has been shut down" };
  return undefined;
}

/** Answers a request that is out of order with an error, and drops a notification that is. */
export function lifecycle(writer: MessageWriter): MessageStrategy {
  let phase: Phase = "starting";
  return {
    handleMessage(message, next) {
      if (Message.isRequest(message)) {
        const { id, method, jsonrpc } = message;
        const response: ResponseMessage = { jsonrpc, id, error: refusalOf(phase, method) };
        if (response.error) return writer.write(response);
        phase = method === ShutdownRequest.method ? "ended" : "running";
      }
      const isDropped =
        Message.isNotification(message) && phase !== "running" && message.method !== ExitNotification.type.method;
      return isDropped ? undefined : next(message);
    },
  };
}
