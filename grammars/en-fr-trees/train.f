Marie vend le bateau .
la reine bizarre vend la voiture lourde .
le ministre vert ne lit pas un rapport .
une voisine trouve le projet lourd .
un sénateur examine la maison .
le sénateur ne vend pas le bateau avec une loupe .
un ministre manque à la voisine .
le ministre veut un rapport .
Louis manque à le ministre .
Pierre ne lit pas un rapport avec une loupe .
la reine vend la voiture à timbre .
une reine bizarre examine le projet de Marie .
un sénateur ne veut pas la voiture de Ada avec une loupe .
Pierre ne trouve pas un rapport bizarre à toit .
Marie ne trouve pas le rapport bizarre .
Pierre trouve la lettre lourde .
le fermier lourd ne vend pas le rapport de Pierre .
une reine vend un rapport bizarre .
un ministre vert vend la maison bizarre .
une reine lit le rapport avec une lampe .
Ada ne examine pas un projet vert à timbre avec la loupe .
Ada ne examine pas la lettre .
le sénateur veut le projet de Pierre .
le ministre bizarre lit une maison verte .
une reine ne examine pas la lettre .
une reine manque à Marie .
un sénateur manque à Louis .
le ministre ne vend pas la lettre de Louis .
un sénateur examine la voiture de Ada .
la voisine lit la voiture avec la loupe .
la voisine ne lit pas la voiture de Ada .
la reine verte manque à un sénateur .
un ministre ne lit pas la lettre à timbre .
un sénateur trouve la maison .
une reine bizarre trouve la voiture de Louis .
la voisine lourde ne vend pas une lettre à timbre .
le sénateur ne veut pas un bateau bizarre à toit .
la reine vend la maison de Ada .
un ministre lit le rapport .
Ada examine le rapport de Ada avec la lampe .
le sénateur canadien manque à Pierre .
la voisine veut un bateau canadien avec la loupe .
le sénateur examine un rapport canadien .
Marie manque à un ministre .
le fermier veut le rapport de Marie .
une voisine examine la voiture lourde .
une voisine canadienne trouve la lettre de Pierre .
un sénateur lit le projet vert .
le ministre veut la voiture avec la loupe .
Marie ne examine pas le rapport .
une voisine veut une voiture .
Marie lit la maison de Marie avec la loupe .
un ministre canadien trouve le bateau de Ada .
Marie veut un rapport canadien .
Ada examine la lettre .
une voisine verte trouve une maison avec la loupe .
une voisine trouve un projet .
Pierre manque à une reine .
Louis trouve une lettre à toit avec une lampe .
Ada examine la voiture verte .
Marie ne veut pas une lettre .
Ada examine une maison à timbre avec une loupe .
Louis vend le projet avec une lampe canadienne .
Louis ne veut pas la voiture .
la voisine ne veut pas le bateau de Louis .
la voisine veut un bateau .
un fermier examine un bateau avec la lampe .
Ada ne vend pas la voiture .
un sénateur lourd lit le rapport à toit avec la lampe .
Marie manque à Ada .
Louis vend le bateau à toit avec la lampe .
le fermier manque à Pierre .
un sénateur lit un bateau à toit avec une lampe .
un sénateur vert examine la voiture avec la loupe .
un ministre ne trouve pas une voiture .
un fermier veut le bateau vert avec la lampe .
Ada lit le rapport de Marie .
Louis examine le rapport de Louis .
le fermier examine une voiture .
la voisine examine le rapport de Pierre .
Marie vend la voiture de Marie .
le fermier bizarre examine un projet vert .
le ministre ne veut pas un rapport bizarre avec la lampe .
une voisine ne trouve pas la voiture de Louis avec une loupe .
une reine examine le bateau de Marie avec une loupe .
une voisine ne examine pas la maison de Ada .
Louis vend le rapport à timbre .
Louis manque à le sénateur .
la voisine ne veut pas une maison lourde .
la voisine manque à un sénateur .
le ministre lit la voiture .
le sénateur bizarre trouve la voiture de Marie .
le ministre ne trouve pas la voiture à toit .
Marie lit la lettre lourde avec la loupe .
un fermier manque à la reine .
la voisine ne lit pas un bateau .
la voisine trouve le rapport lourd .
le fermier manque à le fermier .
Ada vend un bateau bizarre .
un fermier examine une voiture .
Pierre ne lit pas une lettre avec une loupe .
la reine veut le projet .
le sénateur trouve le rapport bizarre .
une voisine canadienne veut la voiture avec la lampe .
le fermier trouve le bateau de Pierre .
un fermier vend la maison .
Ada manque à Marie .
un sénateur lourd trouve un bateau .
le ministre manque à Pierre .
le sénateur ne veut pas un projet .
Pierre ne veut pas le projet .
Ada ne veut pas un bateau bizarre .
un fermier vend un bateau lourd .
le sénateur trouve la maison .
le sénateur ne trouve pas la voiture canadienne .
Pierre ne lit pas le rapport canadien .
un fermier ne examine pas une lettre .
Pierre lit la maison de Louis avec une lampe .
la voisine veut un bateau à toit .
un fermier lourd veut une lettre avec la loupe .
une reine examine une maison .
un sénateur trouve une lettre à timbre .
la voisine veut le rapport .
le fermier vert vend une maison canadienne .
une voisine manque à Pierre .
Marie ne vend pas la voiture canadienne .
le ministre ne lit pas une maison à timbre .
Ada examine une lettre .
une reine examine un bateau vert avec la lampe .
Marie examine une voiture lourde à toit .
une voisine ne vend pas le bateau vert à toit .
Ada vend une maison verte avec la loupe canadienne .
un sénateur lourd vend une voiture .
Ada ne trouve pas le projet de Louis .
Pierre manque à le ministre .
Louis examine un bateau .
une voisine ne veut pas un projet .
la voisine trouve le rapport vert .
Ada manque à Louis .
Louis lit un rapport à timbre .
le ministre manque à un fermier .
Ada ne veut pas la voiture avec la loupe .
la voisine vend une maison verte .
un sénateur ne lit pas une voiture .
Pierre trouve un projet lourd .
une reine vend une maison .
une voisine vend la lettre à toit .
un ministre vend le bateau avec la lampe .
le ministre lit le rapport de Marie .
Louis trouve la maison de Louis .
