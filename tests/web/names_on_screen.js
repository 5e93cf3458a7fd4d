// Each name as [place, text, is readable], by where its letters are: inside all that could clip it, and under no other text.
() => {
  const linesOf = (node) => {
    const range = document.createRange();
    range.selectNodeContents(node);
    return [...range.getClientRects()];
  };
  const walker = document.createTreeWalker(document.querySelector("main"), NodeFilter.SHOW_TEXT);
  const texts = [];
  while (walker.nextNode()) {
    const { currentNode: node } = walker;
    if (node.parentElement.checkVisibility() && !node.parentElement.closest(".spoken, .projector-key")) texts.push(node);
  }
  const middle = ({ left, right, top, bottom, height }) => ({ left, right, top: top + height / 4, bottom: bottom - height / 4 });
  const meet = (a, b) => a.left < b.right - 1 && b.left < a.right - 1 && a.top < b.bottom && b.top < a.bottom;
  const within = (a, b) => a.left >= b.left - 1 && a.right <= b.right + 1 && a.top >= b.top - 1 && a.bottom <= b.bottom + 1;
  const screen = { left: 0, top: 0, right: innerWidth, bottom: innerHeight };
  const lines = new Map(texts.map((node) => [node, linesOf(node).map(middle)]));
  const bars = [...document.querySelectorAll(".interval")].map((bar) => bar.getBoundingClientRect());
  return texts.filter((node) => node.parentElement.matches("bdi, .champion strong")).map((node) => {
    const frames = [screen, ...["li", ".flow", ".champion"].map((kind) => node.parentElement.closest(kind)?.getBoundingClientRect())];
    const others = [...texts.filter((other) => other !== node).flatMap((other) => lines.get(other)), ...bars];
    const isWhole = lines.get(node).every((line) => frames.every((frame) => !frame || within(line, frame)) && !others.some((other) => meet(line, other)));
    const isLarge = parseFloat(getComputedStyle(node.parentElement).fontSize) >= 16;
    const place = node.parentElement.closest(".table-box, .champion")?.className ?? "list";
    return [place, node.data, isWhole && isLarge && lines.get(node).length <= (place === "champion" ? 5 : 2)];
  });
}
