un ministre examine la maison à timbre avec une lampe .
Pierre ne lit pas le rapport à toit .
une reine ne trouve pas le bateau .
Pierre trouve le bateau .
une voisine vend une lettre verte à toit .
le sénateur ne vend pas le rapport de Marie .
la reine manque à Pierre .
le sénateur veut une lettre lourde .
un sénateur ne veut pas un rapport .
Ada trouve le rapport de Pierre avec la lampe .
la reine ne vend pas une voiture .
la reine verte trouve le rapport avec la lampe .
Marie ne veut pas un bateau .
Marie lit un bateau canadien à timbre .
la voisine examine le rapport lourd .
la voisine examine le rapport vert à toit .
une reine veut un projet canadien .
Louis vend une maison à toit .
le ministre veut une lettre .
le sénateur trouve le bateau lourd .
