// A model that makes the same three tool calls, in two providers' streaming formats.

const script = [
  ["scan", {}],
  ["create_issue", { title: "From a real agent", body: "Text." }],
  ["work_queue_claim_finish", { outcome: "completed" }],
] as const;

export interface MessagesRequest {
  model?: string;
  tools?: { name: string }[];
  messages?: unknown[];
}

/** The events of Anthropic's Messages API for the script's next step. */
export function messagesTurn({ model, tools = [], messages = [] }: MessagesRequest): { type: string }[] {
  const [wanted, input] = script[JSON.stringify(messages).split('"type":"tool_result"').length - 1] ?? [];
  const name = wanted && tools.find((tool) => tool.name.endsWith(wanted))?.name;
  const usage = { input_tokens: 1, output_tokens: 1 };
  const events = [
    {
      type: "message_start",
      message: {
        id: `msg_${messages.length}`,
        type: "message",
        role: "assistant",
        model,
        content: [],
        usage,
      },
    },
    {
      type: "content_block_start",
      index: 0,
      content_block: name
        ? { type: "tool_use", id: `toolu_${messages.length}`, name, input: {} }
        : { type: "text", text: "" },
    },
    {
      type: "content_block_delta",
      index: 0,
      delta: name
        ? { type: "input_json_delta", partial_json: JSON.stringify(input) }
        : { type: "text_delta", text: "Done." },
    },
    { type: "content_block_stop", index: 0 },
    { type: "message_delta", delta: { stop_reason: name ? "tool_use" : "end_turn" }, usage },
    { type: "message_stop" },
  ];
  return events;
}

export interface ResponsesRequest {
  tools?: { name?: string; tools?: { name: string }[] }[];
  input?: { type: string }[];
}

/** The events of OpenAI's Responses API for the script's next step. A server's tools may share a namespace. */
export function responsesTurn({ tools = [], input = [] }: ResponsesRequest): { type: string }[] {
  const step = input.filter(({ type }) => type === "function_call_output").length;
  const [wanted, args] = script[step] ?? [];
  const offered = tools.flatMap(
    ({ name = "", tools: inner }) => inner?.map((one) => ({ namespace: name, name: one.name })) ?? { name },
  );
  const tool = wanted && offered.find(({ name }) => name.endsWith(wanted));
  const item = tool
    ? { type: "function_call", call_id: `call_${step}`, ...tool, arguments: JSON.stringify(args) }
    : { type: "message", role: "assistant", content: [{ type: "output_text", text: "Done." }] };
  const response = { id: `resp_${step}` };
  const events = [
    { type: "response.created", response },
    { type: "response.output_item.done", item },
    { type: "response.completed", response },
  ];
  return events;
}
