import { describe, expect, test } from "vitest";
import { askPreset } from "../../../test/support/preset.ts";
import { createNdjsonResponse } from "../../../test/support/target.ts";

describe("rasa", () => {
  const items = [
    { text: "Sure." },
    { text: "Transfer?", buttons: [{ title: "Yes", payload: "/affirm" }] },
    { custom: { handoff: true } },
  ];
  const createRasaHandler =
    (list) =>
    ({ path }) =>
      path.endsWith("?stream=true") ? createNdjsonResponse(list, "text/event-stream") : list;
  const reply = { handoff: "$[*].custom.handoff", optional: "handoff" };

  test.each([
    { image: "https://shop.example/lamp.png" },
    { attachment: { type: "video" } },
    { custom: { carousel: ["Lamp"], handoff: false } },
  ])("%j alone is a card with no text", async (message) => {
    const asked = await askPreset("rasa", createRasaHandler([{ recipient_id: "a", ...message }]), { reply });
    expect(asked.reply).toMatchObject({ text: "", cards: Object.values(message), handoff: false });
  });

  test.each([true, false])("joins all texts under one sender (stream: %s)", async (stream) => {
    const asked = await askPreset("rasa", createRasaHandler(items), { stream, reply, questions: ["a", "b"] });
    expect(asked.reply).toMatchObject({ text: "Sure.\nTransfer?", cards: items[1].buttons, handoff: true });
    expect(asked.requests[1].path).toBe(`/webhooks/rest/webhook${stream ? "?stream=true" : ""}`);
    expect(asked.requests[1].body).toEqual({ sender: asked.requests[0].body.sender, message: "b" });
    expect((await askPreset("rasa", createRasaHandler(items.slice(0, 1)), { stream })).reply.text).toBe("Sure.");
    expect((await askPreset("rasa", createRasaHandler(items.slice(2)), { stream, reply })).reply).toMatchObject({
      text: "",
      handoff: true,
    });
    await expect(askPreset("rasa", createRasaHandler([]), { stream })).rejects.toMatchObject({ kind: "target" });
  });
});
