const $ = (id) => document.getElementById(id);

async function base64Of(reply) {
  return btoa(Array.from(new Uint8Array(await reply.arrayBuffer()), (byte) => String.fromCharCode(byte)).join(""));
}

// follow keeps a picture up to date for as long as it is in the page, and its machine is there.
async function follow(img, note, get, period) {
  while (img.isConnected) {
    let wait = period();
    if (!document.hidden) {
      try {
        const reply = await get();
        if (reply.ok) {
          const src = "data:image/png;base64," + await base64Of(reply);
          if (img.src !== src) img.src = src;
          img.hidden = false;
          note.textContent = "";
        } else {
          note.textContent = (await reply.json()).error;
          if (reply.status === 404) return;
          wait = 2000;
        }
      } catch {
        note.textContent = "The server does not answer.";
        wait = 2000;
      }
    }
    await new Promise((resume) => setTimeout(resume, wait));
  }
}
