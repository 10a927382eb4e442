// What a page and a notebook's cell share. The viewer sends its title, and then JPEG and PNG files,
// whole or in pieces. A client sends Audience::ClientMessage.
const [MOVE, LEAVE, PRESS, RELEASE, SCROLL, KEY_PRESS, KEY_RELEASE, SIZE, SHOWN, BLUR, END, GREETED, TEXT, KEY_REPEAT] = Array(14).keys();
const [FIRST_PIECE, NEXT_PIECE, LAST_PIECE] = [1, 2, 3];
const KEYS = "@KEYS@".trim().split(" ");

function encode(kind, code = 0, x = 0, y = 0) {
  const message = new DataView(new ArrayBuffer(24));
  message.setUint32(0, kind, true);
  message.setUint32(4, code, true);
  message.setFloat64(8, x, true);
  message.setFloat64(16, y, true);
  return message.buffer;
}

// Gives a function that takes each message after the title, as bytes. It resolves, in order, to how
// many seconds the message has spent here, which the viewer must not put down to the link.
function painter(picture) {
  const context = picture.getContext("2d", {alpha: false});
  let pieces = null;
  let inOrder = Promise.resolve();
  async function paint(bytes) {
    const [tag] = bytes;
    if (tag > LAST_PIECE) pieces = [bytes];
    else if (tag === FIRST_PIECE) pieces = [bytes.subarray(1)];
    else pieces?.push(bytes.subarray(1));
    if (tag < LAST_PIECE || !pieces) return;
    const file = new Blob(pieces);
    pieces = null;
    const bitmap = await createImageBitmap(file, {colorSpaceConversion: "none"});
    if (picture.width !== bitmap.width || picture.height !== bitmap.height) {
      [picture.width, picture.height] = [bitmap.width, bitmap.height];
    }
    context.drawImage(bitmap, 0, 0);
    bitmap.close();
  }
  return (bytes) => {
    const arrived = performance.now();
    const painted = inOrder.then(() => paint(bytes));
    inOrder = painted.catch(() => {});
    return painted.then(() => (performance.now() - arrived) / 1000);
  };
}

// Sends what the user does on the canvas, and the keys that reach `keyboard`. Gives a function that
// forgets which buttons are down, for a new connection.
function sendInput(picture, keyboard, send, takesWheel = () => true) {
  // The picture is fitted into the canvas, whose shape may be another.
  function sendMove(event) {
    const box = picture.getBoundingClientRect();
    const zoom = Math.min(box.width / picture.width, box.height / picture.height);
    send(MOVE, 0, 0.5 + (event.clientX - box.x - box.width / 2) / (zoom * picture.width),
         0.5 + (event.clientY - box.y - box.height / 2) / (zoom * picture.height));
  }

  // A second button's press comes as a move, so the buttons are compared in every event.
  let buttons = 0;
  function onPointer(event) {
    if (!event.isPrimary) return;
    if (event.type === "pointerdown") picture.setPointerCapture(event.pointerId);
    if (event.type !== "pointercancel") sendMove(event);
    for (const button of [0, 1, 2]) {
      if ((event.buttons ^ buttons) >> button & 1) send(event.buttons >> button & 1 ? PRESS : RELEASE, button);
    }
    buttons = event.buttons;
  }
  picture.onpointerdown = picture.onpointermove = picture.onpointerup = picture.onpointercancel = onPointer;
  picture.onpointerleave = () => send(LEAVE);
  picture.oncontextmenu = (event) => {
    event.preventDefault();
    event.stopPropagation();
  };
  picture.addEventListener("wheel", (event) => {
    if (!takesWheel()) return;
    event.preventDefault();
    sendMove(event);
    send(SCROLL, 0, 0, -event.deltaY / [100, 3, 1][event.deltaMode]);
  }, {passive: false});

  const type = (text) => [...text].slice(0, 512).forEach((each) => each >= " " && send(TEXT, each.codePointAt(0)));
  function onKey(event) {
    const name = event.code.toLowerCase().replace(/^(key|digit|arrow)|^numpad(?=enter)|(?<=shift|control|alt)(left|right)$/, "");
    const key = KEYS.indexOf(name);
    const isDown = event.type === "keydown";
    // No key comes up while a Mac's command key is down.
    if (event.key === "Meta" && !isDown) send(BLUR);
    if (event.target.tagName === "BUTTON" && isDown) return;
    const hasControl = event.ctrlKey && !event.getModifierState("AltGraph");
    const isText = [...event.key].length === 1 && !event.metaKey && !hasControl;
    // The browser keeps its own shortcuts, but for selecting all.
    const hasCommand = event.metaKey || (hasControl && name !== "a");
    if ((key >= 0 || isText) && !(hasCommand && name !== "control") && !/^(f\d+|tab)$/.test(name)) {
      event.preventDefault();
      event.stopPropagation();
    }
    if (key >= 0 && !isDown) send(KEY_RELEASE, key);
    else if (key >= 0 && !(hasCommand && /^[a-z0-9]$/.test(name))) send(event.repeat ? KEY_REPEAT : KEY_PRESS, key);
    if (isText && isDown) type(event.key);
  }
  keyboard.onkeydown = keyboard.onkeyup = onKey;
  keyboard.onpaste = (event) => type(event.clipboardData.getData("text"));
  keyboard.onblur = () => send(BLUR);
  return () => { buttons = 0; };
}
