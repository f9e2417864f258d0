export interface BotReply {
  answer: string;
  sources?: { title: string; text: string }[];
  tools?: { name: string; input: object; result: object }[];
  cards?: { title: string; url: string }[];
  handoff?: boolean;
}
