import { useState, type ReactNode } from "react";
import { cache } from "../api/cache";
import { Empty } from "../components/Empty";
import { Form } from "../components/Form";
import { Notice } from "../components/Notice";
import { recall, remember } from "../lib/storage";

export function TokenForm(): ReactNode {
  const [token, setToken] = useState("");
  return (
    <Empty title="This server needs its token">
      <p>
        <code>prequel serve</code> prints it at the start, or takes it from{" "}
        <code>PREQUEL_TOKEN</code>. This browser will remember it.
      </p>
      <Form
        className="row"
        onSubmit={() => {
          remember("token", token.trim());
          void cache.resetQueries();
        }}
      >
        <input
          className="input"
          type="password"
          aria-label="Token"
          // Anything else cannot go in a header.
          pattern="\s*[!-~]+\s*"
          required
          autoFocus
          value={token}
          onChange={(event) => setToken(event.target.value)}
        />
        <button className="button primary">Continue</button>
      </Form>
      {recall("token") && <Notice tone="bad">The token that was last given is wrong.</Notice>}
    </Empty>
  );
}
